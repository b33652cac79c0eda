#include "platform/win32.hpp"

#include "core/fail.hpp"

namespace mural::win32 {
namespace {

constexpr const wchar_t* class_name = L"mural";

std::wstring wide(const std::string& utf8) {
    const int bytes = static_cast<int>(utf8.size());
    std::wstring text(utf8.size(), L'\0');
    text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), bytes, text.data(), bytes));
    return text;
}

}  // namespace

HWND create_window(DWORD style, HWND parent, Rect rect, const std::string& title) {
    // The class holds no pointer into mural, so it can stay when a DLL with mural in it is unloaded.
    WNDCLASSW kind{};
    kind.style = CS_OWNDC;
    kind.lpfnWndProc = DefWindowProcW;
    kind.hInstance = GetModuleHandleW(nullptr);
    kind.hCursor = LoadCursorW(nullptr, IDC_ARROW);
    kind.lpszClassName = class_name;
    RegisterClassW(&kind);  // It fails, with no harm, from the second time on.

    // OpenGL asks for both kinds of clipping.
    HWND window =
        CreateWindowExW(0, class_name, wide(title).c_str(), style | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, rect.x,
                        rect.y, rect.width, rect.height, parent, nullptr, kind.hInstance, nullptr);
    if (window == nullptr) fail(ErrorCode::no_driver, "Windows gave no window: {}", last_error());
    return window;
}

Size client_size(HWND window) {
    RECT area{};
    GetClientRect(window, &area);
    return {area.right, area.bottom};
}

}  // namespace mural::win32
