#pragma once

#include <mural/view.hpp>

#include "platform/native_context.hpp"

#include <chrono>

namespace mural {

/// How a window is now, and what has happened since it was last asked.
struct WindowNews {
    Size size;
    double display_scale = 1;
    /// False while it, or a window around it, is hidden or minimised.
    bool visible = false;
    bool gone = false;

    bool needs_drawing = false;
    bool asked_to_close = false;
    /// With the pointer in pixels.
    std::vector<Input> inputs{};
};

/// A view's window in one window system. The UI thread makes and destroys it; it outlives its context.
class NativeWindow {
public:
    using Clock = std::chrono::steady_clock;

    NativeWindow() = default;
    virtual ~NativeWindow() = default;
    NativeWindow(const NativeWindow&) = delete;
    NativeWindow& operator=(const NativeWindow&) = delete;

    // For any thread. None may wait for the UI thread.

    [[nodiscard]] virtual WindowHandle handle() const = 0;
    /// As `View::set_rect`.
    virtual void set_rect(Rect rect) = 0;
    /// Takes a window of the view's own off the screen, as the view has closed.
    virtual void hide() = 0;
    /// Ends a `wait`, or the next one, and has `serve_until` ask again.
    virtual void wake() = 0;

    // For the thread that draws. The last two need the context current, and all are safe once the window is
    // gone.

    virtual WindowNews take_news() = 0;
    /// Until there may be news.
    virtual void wait(std::optional<Clock::time_point> deadline) = 0;
    virtual void set_vsync(bool on) = 0;
    virtual void swap_buffers() = 0;

    /// For the UI thread, where a window system needs it to keep the window alive.
    /// While `closing`, the host may be in a destructor, so its own events must stay queued.
    virtual void serve_until(const std::function<bool()>& /*done*/, bool /*closing*/) {}
};

struct OpenedWindow {
    std::unique_ptr<NativeWindow> window;
    /// It draws to the window, and is not current. It lives for as long as the window is used.
    std::unique_ptr<NativeContext> context;
};

/// Uses the options' `parent`, `attach`, `rect` and `title`. `request.surface` is the size for standing
/// alone.
OpenedWindow open_native_window(const ViewOptions& options, const NativeRequest& request,
                                const NativeContext* share);

}  // namespace mural
