#include "platform/shared_library.hpp"

#include "view/x11_input.hpp"

#include <X11/Xutil.h>
#include <X11/keysym.h>

#include <filesystem>

namespace mural::x11 {
namespace {

struct Keyboard {
    SharedLibrary library{"libX11.so.6"};
    MURAL_IMPORT(library, XLookupString);
};

constexpr std::array<std::pair<KeySym, std::string_view>, 21> key_names{
    {{XK_Escape, "Escape"},     {XK_Return, "Enter"},        {XK_KP_Enter, "Enter"},
     {XK_Tab, "Tab"},           {XK_BackSpace, "Backspace"}, {XK_Delete, "Delete"},
     {XK_Insert, "Insert"},     {XK_Home, "Home"},           {XK_End, "End"},
     {XK_Page_Up, "PageUp"},    {XK_Page_Down, "PageDown"},  {XK_Left, "ArrowLeft"},
     {XK_Right, "ArrowRight"},  {XK_Up, "ArrowUp"},          {XK_Down, "ArrowDown"},
     {XK_Shift_L, "Shift"},     {XK_Shift_R, "Shift"},       {XK_Control_L, "Control"},
     {XK_Control_R, "Control"}, {XK_Alt_L, "Alt"},           {XK_Alt_R, "Alt"}}};

std::string key_of(XKeyEvent& event) {
    static const Keyboard api;
    KeySym symbol = NoSymbol;
    api.XLookupString(&event, nullptr, 0, &symbol, nullptr);
    for (const auto& [known, name] : key_names) {
        if (symbol == known) return std::string(name);
    }
    if (symbol >= XK_F1 && symbol <= XK_F12) return fmt::format("F{}", symbol - XK_F1 + 1);

    // Latin-1 symbols are their own code points, and the keypad's and Unicode's have an offset.
    constexpr KeySym unicode = 0x1000000;
    if (symbol >= XK_KP_Multiply && symbol <= XK_KP_9) symbol -= XK_KP_Space;
    const bool is_character =
        (symbol >= XK_space && symbol <= XK_ydiaeresis) || (symbol > unicode && symbol < unicode + 0xD800);
    return is_character ? text(std::u32string(1, static_cast<char32_t>(symbol % unicode))) : "";
}

Button held_button(unsigned state) {
    return (state & Button1Mask) != 0   ? Button::left
           : (state & Button2Mask) != 0 ? Button::middle
           : (state & Button3Mask) != 0 ? Button::right
                                        : Button::none;
}

template <typename Event>
Input at_pointer(Input::Kind kind, const Event& event) {
    return {.kind = kind,
            .x = static_cast<double>(event.x),
            .y = static_cast<double>(event.y),
            .shift = (event.state & ShiftMask) != 0,
            .control = (event.state & ControlMask) != 0,
            .alt = (event.state & Mod1Mask) != 0};
}

/// Buttons 4 to 7 are the wheel: up, down, left and right.
std::optional<Input> button_input(const XButtonEvent& event) {
    const bool pressed = event.type == ButtonPress;
    Input input = at_pointer(pressed ? Input::Kind::press : Input::Kind::release, event);
    if (event.button <= Button3) {
        input.button = static_cast<Button>(event.button);
        return input;
    }
    if (!pressed || event.button > 7) return std::nullopt;
    input.kind = Input::Kind::wheel;
    (event.button <= Button5 ? input.wheel_y : input.wheel_x) =
        event.button == 4 || event.button == 7 ? 1 : -1;
    return input;
}

}  // namespace

std::optional<Input> input_of(XEvent& event) {
    if (event.type == ButtonPress || event.type == ButtonRelease) return button_input(event.xbutton);
    if (event.type == MotionNotify) {
        Input input = at_pointer(Input::Kind::move, event.xmotion);
        input.button = held_button(event.xmotion.state);
        return input;
    }
    if (event.type != KeyPress && event.type != KeyRelease) return std::nullopt;
    Input input =
        at_pointer(event.type == KeyPress ? Input::Kind::key_down : Input::Kind::key_up, event.xkey);
    input.key = key_of(event.xkey);
    return input.key.empty() ? std::nullopt : std::optional(input);
}

}  // namespace mural::x11
