#include "view/session.hpp"

#include "core/fail.hpp"
#include "gl/context_state.hpp"

namespace mural {
namespace {

constexpr Size usual_size{960, 640};

OpenedWindow open_window(const ViewOptions& options) {
    if (options.parent != 0 && options.attach != 0)
        fail(ErrorCode::invalid_argument, "give a parent or a window to attach to, not both");
    if (options.pacing == Pacing::steady && !(options.frame_rate >= 0.01 && options.frame_rate <= 10'000)) {
        fail(ErrorCode::invalid_argument, "the frame rate must be between 0.01 and 10,000, not {}",
             options.frame_rate);
    }
    if (options.design != Size{}) check_image_size(options.design);
    ContextOptions context{.version = options.version,
                           .surface = options.rect.empty() ? usual_size : options.rect.size(),
                           .format = options.format};
    context.format.required.double_buffered = context.format.preferred.double_buffered = true;
    const Context* share = options.share;
    return open_native_window(options,
                              request_for(context, share != nullptr ? share->info().api : options.api),
                              share != nullptr ? &share->state()->native() : nullptr);
}

ViewMetrics metrics_of(const WindowNews& news, const ViewOptions& options) {
    return {Resolution::of(news.size, options.design, options.policy), news.display_scale};
}

std::exception_ptr closed_error() {
    return std::make_exception_ptr(Error(ErrorCode::stale_object, "the view has closed"));
}

/// Raises a flag for a scope.
class Raised {
public:
    explicit Raised(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
    ~Raised() { flag_ = before_; }
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;

private:
    bool& flag_;
    bool before_;
};

}  // namespace

View::Session::Session(View& view, const ViewOptions& options)
    : Session(view, options, open_window(options)) {}

View::Session::Session(View& view, ViewOptions options, OpenedWindow opened)
    : view_(view),
      options_(std::move(options)),
      window_(std::move(opened.window)),
      context_(std::make_shared<ContextState>(
          std::move(opened.context), ContextState::Role::view, "window", Features{},
          options_.share != nullptr ? options_.share->state().get() : nullptr)),
      metrics_(metrics_of(window_->take_news(), options_)) {}

void View::Session::start() {
    if (options_.pacing == Pacing::host) {
        own_thread_ = std::this_thread::get_id();
    } else {
        thread_ = std::thread([this] { run(); });
    }
}

ViewMetrics View::Session::metrics() const {
    const std::lock_guard lock(mutex_);
    return metrics_;
}

void View::Session::request_frame() {
    frame_wanted_ = true;
    window_->wake();
}

void View::Session::set_paused(bool paused) {
    is_paused_ = paused;
    request_frame();
}

std::future<void> View::Session::post(std::function<void()> work) {
    Task task{std::move(work), {}};
    std::future<void> done = task.done.get_future();
    const std::lock_guard lock(mutex_);
    if (is_closed_) {
        task.done.set_exception(closed_error());
    } else {
        tasks_.push_back(std::move(task));
        window_->wake();
    }
    return done;
}

void View::Session::end() {
    should_close_ = true;
    window_->wake();
    if (is_own_thread() && !in_turn_) take_turn(false);
    if (!is_own_thread() && options_.pacing != Pacing::host) wait();
}

void View::Session::wait() {
    if (is_own_thread()) fail(ErrorCode::invalid_argument, "a view's callback cannot wait for it to close");
    window_->serve_until([this] { return is_closed_.load(); }, should_close_);
    std::call_once(joined_, [this] { thread_.join(); });
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void View::Session::run() {
    own_thread_ = std::this_thread::get_id();
    const auto period =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / options_.frame_rate));
    const bool steady = options_.pacing == Pacing::steady;
    Clock::time_point due = Clock::now();

    while (!is_closed_) {
        guard([&] {
            handle_news(window_->take_news());
            const Clock::time_point now = Clock::now();
            if (is_running() && (steady ? now >= due : frame_wanted_.exchange(false))) {
                // A little lateness is made up for, and a stall is not.
                due = (now - due < 2 * period ? due : now) + period;
                draw_frame();
            }
            if (!should_close_) window_->wait(steady && is_running() ? std::optional(due) : std::nullopt);
        });
    }
    context_.release();
    own_thread_ = std::thread::id();
}

void View::Session::take_turn(bool with_frame) {
    if (in_turn_) fail(ErrorCode::in_use, "a view's callback cannot ask it for a frame or for events");
    if (is_closed_) return;
    {
        // The news comes first, as a window that is gone cannot be made current.
        const WindowNews news = window_->take_news();
        const ContextSwitch current(*context_.state());
        guard([&] {
            handle_news(news);
            if (with_frame && is_running()) draw_frame();
        });
    }
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void View::Session::guard(const std::function<void()>& turn) {
    const Raised raised(in_turn_);
    try {
        turn();
    } catch (...) {
        note_failure();
    }
    if (should_close_) close();
}

void View::Session::note_failure() {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    should_close_ = true;
}

void View::Session::handle_news(const WindowNews& news) {
    if (!has_begun_ && should_close_) return;
    context_.make_current();
    const ViewMetrics now = news.gone ? metrics() : metrics_of(news, options_);
    const bool changed = now != metrics() || !has_begun_;
    {
        const std::lock_guard lock(mutex_);
        metrics_ = now;
    }
    if (!std::exchange(has_begun_, true)) {
        window_->set_vsync(options_.vsync);
        call(options_.on_ready);
        is_ready_ = true;
    }
    if (news.gone || news.asked_to_close) should_close_ = true;
    if (news.gone) return call(options_.on_lost);

    is_visible_ = news.visible && !news.size.empty();
    if (!is_running()) last_frame_at_.reset();
    if (changed || news.needs_drawing) frame_wanted_ = true;
    if (changed) call(options_.on_resize, now);
    for (Input input : news.inputs) {
        const auto [x, y] = now.resolution.to_design(input.x, input.y);
        input.x = x;
        input.y = y;
        call(options_.on_input, input);
    }
    run_tasks();
}

void View::Session::run_tasks() {
    std::unique_lock lock(mutex_);
    std::deque<Task> tasks = std::exchange(tasks_, {});
    lock.unlock();
    for (Task& task : tasks) {
        try {
            task.work();
            task.done.set_value();
        } catch (...) {
            task.done.set_exception(std::current_exception());
        }
    }
}

void View::Session::call_on_frame(const ViewFrame& frame) {
    const Raised raised(in_frame_);
    call(options_.on_frame, frame);
}

void View::Session::draw_frame() {
    const Clock::time_point now = Clock::now();
    frame_.seconds += std::chrono::duration<double>(now - last_frame_at_.value_or(now)).count();
    frame_.index = frames_drawn_++;
    last_frame_at_ = now;
    draw_window(context_, metrics().resolution, frame_,
                [this](const ViewFrame& frame) { call_on_frame(frame); });
    window_->swap_buffers();
}

RenderReport View::Session::save(const Destination& destination, double scale, RenderOptions options) {
    if (in_frame_) fail(ErrorCode::in_use, "a view cannot be saved inside on_frame: post that work instead");
    if (!in_turn_) take_turn(false);
    if (is_closed_) std::rethrow_exception(closed_error());
    const ContextSwitch current(*context_.state());
    const Raised raised(in_turn_);
    options.method = options_.save_method;
    return draw_enlarged(
        context_, metrics().resolution, frame_, [this](const ViewFrame& frame) { call_on_frame(frame); },
        destination, scale, std::move(options));
}

void View::Session::close() {
    is_ready_ = false;
    try {
        if (has_begun_) call(options_.on_closing);
    } catch (...) {
        note_failure();
    }
    window_->hide();

    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    for (Task& task : std::exchange(tasks_, {})) task.done.set_exception(closed_error());
    window_->wake();
}

}  // namespace mural
