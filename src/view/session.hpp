#pragma once

#include "view/canvas.hpp"
#include "view/native_window.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

namespace mural {

/// A view's life, from its window's opening to its last callback.
class View::Session {
public:
    Session(View& view, const ViewOptions& options);

    /// Starts any render thread. The view must be whole, as callbacks get it.
    void start();

    [[nodiscard]] const ViewOptions& options() const { return options_; }
    [[nodiscard]] Context& context() { return context_; }
    [[nodiscard]] NativeWindow& window() const { return *window_; }
    [[nodiscard]] ViewMetrics metrics() const;
    [[nodiscard]] bool is_ready() const { return is_ready_; }
    [[nodiscard]] bool should_close() const { return should_close_; }
    /// Whether this thread is the one that callbacks run on.
    [[nodiscard]] bool is_own_thread() const { return std::this_thread::get_id() == own_thread_; }

    void request_frame();
    void set_paused(bool paused);
    std::future<void> post(std::function<void()> work);
    void end();
    void wait();

    /// For a host's call: one turn of the loop, with the context current.
    void take_turn(bool with_frame);
    /// On the view's own thread.
    RenderReport save(const Destination& destination, double scale, RenderOptions options);

private:
    using Clock = NativeWindow::Clock;

    struct Task {
        std::function<void()> work;
        std::promise<void> done;
    };

    Session(View& view, ViewOptions options, OpenedWindow opened);

    void run();
    /// Runs `turn`, and closes the view if that throws or it is time to.
    void guard(const std::function<void()>& turn);
    void handle_news(const WindowNews& news);
    void run_tasks();
    [[nodiscard]] bool is_running() const { return is_visible_ && !is_paused_ && !should_close_; }
    void draw_frame();
    void call_on_frame(const ViewFrame& frame);
    void close();
    void note_failure();

    template <typename Callback, typename... Args>
    void call(const Callback& callback, const Args&... args) {
        if (callback) callback(view_, args...);
    }

    View& view_;
    ViewOptions options_;
    std::unique_ptr<NativeWindow> window_;
    Context context_;

    // Shared between threads.
    mutable std::mutex mutex_;
    ViewMetrics metrics_;
    std::deque<Task> tasks_;
    std::exception_ptr failure_;
    std::atomic<bool> is_ready_ = false;
    std::atomic<bool> is_paused_ = false;
    std::atomic<bool> frame_wanted_ = true;
    std::atomic<bool> should_close_ = false;
    std::atomic<bool> is_closed_ = false;
    std::atomic<std::thread::id> own_thread_;
    std::thread thread_;
    std::once_flag joined_;

    // Only for the view's own thread.
    bool has_begun_ = false;
    bool is_visible_ = false;
    bool in_turn_ = false;
    bool in_frame_ = false;
    ViewFrame frame_;
    /// Empty after a pause.
    std::optional<Clock::time_point> last_frame_at_;
    std::uint64_t frames_drawn_ = 0;
};

}  // namespace mural
