#include "core/fail.hpp"
#include "view/session.hpp"

namespace mural {
namespace {

void require_host_pacing(const ViewOptions& options, bool is_own_thread) {
    if (options.pacing != Pacing::host)
        fail(ErrorCode::invalid_argument,
             "this view has a render thread: post work to it, or use Pacing::host");
    if (!is_own_thread)
        fail(ErrorCode::wrong_thread, "a view with no render thread belongs to the thread that made it");
}

}  // namespace

View::View(const ViewOptions& options) : session_(std::make_unique<Session>(*this, options)) {
    session_->start();
}

View::~View() {
    try {
        session_->end();
    } catch (...) {
        // A host that wants to know calls end() itself.
    }
}

const Context& View::context() const {
    return session_->context();
}

ViewMetrics View::metrics() const {
    return session_->metrics();
}

void View::set_rect(Rect rect) {
    if (session_->options().parent == 0)
        fail(ErrorCode::invalid_argument, "only a child view has a place in a parent");
    session_->window().set_rect(rect);
}

bool View::frame() {
    require_host_pacing(session_->options(), session_->is_own_thread());
    session_->take_turn(true);
    return !should_close();
}

void View::request_frame() {
    session_->request_frame();
}

void View::pause() {
    session_->set_paused(true);
}

void View::resume() {
    session_->set_paused(false);
}

std::future<void> View::post(std::function<void()> work) {
    return session_->post(std::move(work));
}

RenderReport View::save(const Destination& destination, double scale, RenderOptions options) {
    if (session_->is_own_thread()) return session_->save(destination, scale, std::move(options));
    RenderReport report;
    post([&] { report = session_->save(destination, scale, std::move(options)); }).get();
    return report;
}

void View::wait() {
    if (session_->options().pacing == Pacing::host)
        fail(ErrorCode::invalid_argument, "this view has no render thread to wait for");
    session_->wait();
}

void View::make_current() {
    require_host_pacing(session_->options(), session_->is_own_thread());
    session_->context().make_current();
}

void View::swap_buffers() {
    require_host_pacing(session_->options(), session_->is_own_thread());
    session_->window().swap_buffers();
}

void View::poll_events() {
    require_host_pacing(session_->options(), session_->is_own_thread());
    session_->take_turn(false);
}

bool View::is_ready() const {
    return session_->is_ready();
}

bool View::should_close() const {
    return session_->should_close();
}

void View::end() {
    session_->end();
}

WindowHandle View::native_handle() const {
    return session_->window().handle();
}

}  // namespace mural
