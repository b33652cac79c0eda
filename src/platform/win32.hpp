#pragma once

#include <mural/geometry.hpp>

#include "core/windows.hpp"

namespace mural::win32 {

/// A window of mural's class, which has `CS_OWNDC` and no behaviour. `rect` takes in any frame. Throws
/// `no_driver`.
HWND create_window(DWORD style, HWND parent, Rect rect, const std::string& title = "");

Size client_size(HWND window);

/// A window that is never shown, as WGL does nothing without one. It belongs to the thread that makes it.
class HiddenWindow {
public:
    HiddenWindow() : window_(create_window(WS_POPUP, nullptr, {0, 0, 1, 1})), device_(GetDC(window_)) {}
    ~HiddenWindow() { DestroyWindow(window_); }
    HiddenWindow(const HiddenWindow&) = delete;
    HiddenWindow& operator=(const HiddenWindow&) = delete;

    [[nodiscard]] HDC device() const { return device_; }

private:
    HWND window_;
    HDC device_;
};

}  // namespace mural::win32
