#pragma once

#include "platform/native_context.hpp"

namespace mural::glx {

/// On a connection of its own to the X server that `DISPLAY` names.
std::unique_ptr<NativeContext> open(const NativeRequest& request);

std::unique_ptr<NativeContext> current();

/// A context that draws to an X11 window. The window's visual must be the context's.
class WindowContext : public NativeContext {
public:
    [[nodiscard]] virtual unsigned long visual() const = 0;
    /// From the next `make_current` on. With 0, for a window that is gone, the context has no surface.
    virtual void set_window(unsigned long window) = 0;

    virtual void set_vsync(bool on) = 0;
    virtual void swap_buffers() = 0;
};

/// `visual` is that of a window that exists, or 0 for any that has `depth` bits.
std::unique_ptr<WindowContext> open_for_window(const NativeRequest& request, const NativeContext* share,
                                               unsigned long visual, int depth);

}  // namespace mural::glx
