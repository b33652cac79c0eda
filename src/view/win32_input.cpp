#include "view/win32_input.hpp"

#include "core/fail.hpp"

#include <windowsx.h>

#include <array>

namespace mural::win32 {
namespace {

using Kind = Input::Kind;

constexpr std::array<std::pair<UINT, std::string_view>, 17> key_names{{{VK_ESCAPE, "Escape"},
                                                                       {VK_RETURN, "Enter"},
                                                                       {VK_TAB, "Tab"},
                                                                       {VK_BACK, "Backspace"},
                                                                       {VK_DELETE, "Delete"},
                                                                       {VK_INSERT, "Insert"},
                                                                       {VK_HOME, "Home"},
                                                                       {VK_END, "End"},
                                                                       {VK_PRIOR, "PageUp"},
                                                                       {VK_NEXT, "PageDown"},
                                                                       {VK_LEFT, "ArrowLeft"},
                                                                       {VK_RIGHT, "ArrowRight"},
                                                                       {VK_UP, "ArrowUp"},
                                                                       {VK_DOWN, "ArrowDown"},
                                                                       {VK_SHIFT, "Shift"},
                                                                       {VK_CONTROL, "Control"},
                                                                       {VK_MENU, "Alt"}}};

bool is_held(int key) {
    return GetKeyState(key) < 0;
}

/// WM_CHAR would not do: it needs the host's loop to translate messages, and a key's release has none.
std::string key_of(UINT key, UINT scan_code) {
    for (const auto& [known, name] : key_names) {
        if (key == known) return std::string(name);
    }
    if (key >= VK_F1 && key <= VK_F12) return fmt::format("F{}", key - VK_F1 + 1);

    std::array<BYTE, 256> keys{};
    if (!GetKeyboardState(keys.data())) return "";
    // Control and Alt together are AltGr, which selects a character. Either alone does not.
    if (!is_held(VK_CONTROL) || !is_held(VK_MENU)) keys[VK_CONTROL] = keys[VK_MENU] = 0;
    constexpr UINT keep_dead_keys = 4;
    std::array<wchar_t, 8> typed{};
    const int length =
        ToUnicode(key, scan_code, keys.data(), typed.data(), static_cast<int>(typed.size()), keep_dead_keys);
    return length > 0 && typed[0] >= L' ' ? text(std::wstring(typed.data(), length)) : "";
}

Input at(Kind kind, LPARAM place, Button button = Button::none) {
    return {.kind = kind,
            .x = static_cast<double>(GET_X_LPARAM(place)),
            .y = static_cast<double>(GET_Y_LPARAM(place)),
            .button = button,
            .shift = is_held(VK_SHIFT),
            .control = is_held(VK_CONTROL),
            .alt = is_held(VK_MENU)};
}

LPARAM from_screen(HWND window, LPARAM place) {
    POINT point{GET_X_LPARAM(place), GET_Y_LPARAM(place)};
    ScreenToClient(window, &point);
    return MAKELPARAM(point.x, point.y);
}

Button held_button(WPARAM state) {
    if ((state & MK_LBUTTON) != 0) return Button::left;
    if ((state & MK_MBUTTON) != 0) return Button::middle;
    return (state & MK_RBUTTON) != 0 ? Button::right : Button::none;
}

std::optional<Input> key_input(Kind kind, HWND window, WPARAM key, LPARAM details) {
    Input input = at(kind, from_screen(window, GetMessagePos()));
    // A modifier does not apply to its own press, but to its release, as on X11.
    if (key == VK_SHIFT) input.shift = kind == Kind::key_up;
    if (key == VK_CONTROL) input.control = kind == Kind::key_up;
    if (key == VK_MENU) input.alt = kind == Kind::key_up;
    input.key = key_of(static_cast<UINT>(key), LOBYTE(HIWORD(details)));
    return input.key.empty() ? std::nullopt : std::optional(input);
}

}  // namespace

std::optional<Input> input_of(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    switch (message) {
        case WM_MOUSEMOVE: return at(Kind::move, lparam, held_button(wparam));
        // The class of a host's window may ask for double clicks, which then replace every second press.
        case WM_LBUTTONDBLCLK:
        case WM_LBUTTONDOWN: return at(Kind::press, lparam, Button::left);
        case WM_MBUTTONDBLCLK:
        case WM_MBUTTONDOWN: return at(Kind::press, lparam, Button::middle);
        case WM_RBUTTONDBLCLK:
        case WM_RBUTTONDOWN: return at(Kind::press, lparam, Button::right);
        case WM_LBUTTONUP: return at(Kind::release, lparam, Button::left);
        case WM_MBUTTONUP: return at(Kind::release, lparam, Button::middle);
        case WM_RBUTTONUP: return at(Kind::release, lparam, Button::right);
        case WM_MOUSEWHEEL:
        case WM_MOUSEHWHEEL: {
            Input input = at(Kind::wheel, from_screen(window, lparam));
            (message == WM_MOUSEWHEEL ? input.wheel_y : input.wheel_x) =
                GET_WHEEL_DELTA_WPARAM(wparam) / double{WHEEL_DELTA};
            return input;
        }
        case WM_KEYDOWN:
        case WM_SYSKEYDOWN: return key_input(Kind::key_down, window, wparam, lparam);
        case WM_KEYUP:
        case WM_SYSKEYUP: return key_input(Kind::key_up, window, wparam, lparam);
        default: return std::nullopt;
    }
}

}  // namespace mural::win32
