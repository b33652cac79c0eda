#pragma once

#include "core/windows.hpp"
#include "platform/native_context.hpp"

namespace mural::wgl {

/// With a pbuffer.
std::unique_ptr<NativeContext> open(const NativeRequest& request);

std::unique_ptr<NativeContext> current();

/// A context that draws to a window, and stays usable after it. Make and destroy it on the window's thread.
class WindowContext : public NativeContext {
public:
    /// For a window that is being destroyed: from now on, drawing goes nowhere.
    virtual void leave_window() = 0;
    virtual void set_vsync(bool on) = 0;
    virtual void swap_buffers() = 0;
};

/// Gives `window` a pixel format, unless it has one.
std::unique_ptr<WindowContext> open_for_window(HWND window, const NativeRequest& request,
                                               const NativeContext* share);

}  // namespace mural::wgl
