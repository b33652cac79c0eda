#pragma once

#include <mural/input.hpp>
#include <mural/render_image.hpp>
#include <mural/resolution.hpp>

#include <future>

namespace mural {

class View;

/// An X11 `Window` or an `HWND`.
using WindowHandle = std::uintptr_t;

/// Who decides when a frame is drawn.
enum class Pacing {
    host,       ///< The host calls `View::frame`. There is no render thread.
    on_demand,  ///< A render thread draws after `View::request_frame`, and when the window needs it.
    steady,     ///< A render thread draws at `frame_rate`.
};

struct ViewMetrics {
    Resolution resolution{};
    /// The desktop's enlargement, such as 2 on a HiDPI screen. `resolution.pixels` are real pixels
    /// regardless.
    double display_scale = 1;

    friend constexpr bool operator==(const ViewMetrics&, const ViewMetrics&) = default;
};

/// What `on_frame` is to draw. It finds the framebuffer bound, and the viewport and any scissor box set.
struct ViewFrame {
    /// Both stand still while a picture is saved, and `seconds` also while the view is paused or hidden.
    std::uint64_t index = 0;
    double seconds = 0;
    Size design{};
    /// The viewport that is set, for an engine that sets its own.
    Rect viewport{};
    /// The whole viewport, or during `View::save` a part of the large picture.
    Tile tile{};
};

struct ViewOptions {
    /// Make a child of this window. With neither this nor `attach`, the view stands alone.
    WindowHandle parent = 0;
    /// Draw into this window itself. It stays the host's.
    WindowHandle attach = 0;
    /// A child's place in its parent; if left out, it fills the parent and follows its size. For a view that
    /// stands alone, only the size counts.
    Rect rect{};
    std::string title = "mural";

    Api api = Api::core;
    int version = 0;
    /// A view is always double-buffered.
    SurfaceRequest format{};
    /// Share textures, buffers and programs with another view's context.
    const Context* share = nullptr;

    /// The size that the picture is laid out for. If empty, the window's.
    Size design{};
    ResolutionPolicy policy = ResolutionPolicy::show_all;

    Pacing pacing = Pacing::steady;
    double frame_rate = 60;
    /// Where the driver has it.
    bool vsync = true;
    /// How `save` shows a tile its part. For `projection`, which has no size limit, `on_frame` must use
    /// `Tile::crop`.
    CropMethod save_method = CropMethod::viewport;

    // Callbacks run with the context current: on the render thread, or else inside the host's calls.

    /// First, and once.
    std::function<void(View&)> on_ready{};
    /// Before the first frame, and after each change.
    std::function<void(View&, const ViewMetrics&)> on_resize{};
    std::function<void(View&, const ViewFrame&)> on_frame{};
    std::function<void(View&, const Input&)> on_input{};
    /// The window has been destroyed under the view, which now closes.
    std::function<void(View&)> on_lost{};
    /// Last, and once if `on_ready` ran, also after an exception. Free GL objects here.
    std::function<void(View&)> on_closing{};
};

/// OpenGL in a window, usually one of a host that keeps its own event loop. Create and destroy it on the
/// host's UI thread. With a render thread, any thread may make the other calls; without, only that one.
///
/// An exception in a callback closes the view. It comes out of the host's call that ran the callback, or
/// from the render thread out of `wait` or `end`.
class View {
public:
    /// Throws `invalid_argument` for a handle that is no window, `no_driver` and `no_surface_format`.
    explicit View(const ViewOptions& options);
    /// As `end`, but drops any exception. It must not run inside a callback.
    ~View();
    View(const View&) = delete;
    View& operator=(const View&) = delete;

    /// It lasts as long as the view.
    [[nodiscard]] const Context& context() const;
    [[nodiscard]] ViewMetrics metrics() const;
    /// Moves a child within its parent. An empty rectangle makes it fill the parent again.
    void set_rect(Rect rect);

    /// With `Pacing::host`: handles events, then draws and shows a frame unless the view is paused or hidden.
    /// The context that was current before is so again. False once the view has closed.
    bool frame();
    void request_frame();
    /// A paused view still handles input and posted work.
    void pause();
    void resume();
    /// Runs `work` where the callbacks run. The future has its exception, or `stale_object` if the view
    /// closes first.
    std::future<void> post(std::function<void()> work);

    /// Writes the window's picture at `scale` times its size, and waits for that. It sets the size, the
    /// window, the fit and the method in `options`. Throws as `render_image` does, and `in_use` inside
    /// `on_frame`.
    RenderReport save(const Destination& destination, double scale, RenderOptions options = {});

    /// Until the render thread has closed the view. On Windows it meanwhile serves this thread's messages.
    void wait();

    // What an engine with a loop of its own asks of its host. The first three need `Pacing::host`.

    void make_current();
    void swap_buffers();
    /// Runs posted work and the callbacks, but for `on_frame`.
    void poll_events();
    /// From the end of `on_ready` until the view closes.
    [[nodiscard]] bool is_ready() const;
    /// The user, the host or a failure has asked to close, or the window is gone.
    [[nodiscard]] bool should_close() const;
    /// Closes the view, and waits for that unless it is called from a callback.
    void end();
    [[nodiscard]] WindowHandle native_handle() const;
    [[nodiscard]] void* proc_address(const char* name) const { return context().proc_address(name); }

private:
    class Session;
    std::unique_ptr<Session> session_;
};

}  // namespace mural
