#include <mural/context.hpp>

#include "core/fail.hpp"
#include "gl/context_state.hpp"

namespace mural {

std::string_view name_of(Backend backend) {
    constexpr std::array<std::string_view, 4> names{"auto", "EGL", "GLX", "WGL"};
    return names.at(static_cast<std::size_t>(backend));
}

std::string_view name_of(Api api) {
    constexpr std::array<std::string_view, 3> names{"OpenGL core", "OpenGL compatibility", "OpenGL ES"};
    return names.at(static_cast<std::size_t>(api));
}

Context::Context(std::shared_ptr<ContextState> state, bool owner) : state_(std::move(state)), owner_(owner) {}

Context Context::alias() const {
    return Context(state(), false);
}

Context Context::adopt_current(const Context* shares_with) {
    std::unique_ptr<NativeContext> native = current_native_context();
    if (!native)
        fail(ErrorCode::wrong_context, "there is no context to adopt: none is current on this thread");
    const ContextState* neighbour = shares_with != nullptr ? shares_with->state().get() : nullptr;
    return Context(std::make_shared<ContextState>(std::move(native), ContextState::Role::adopted, "adopted",
                                                  Features{}, neighbour));
}

Context& Context::operator=(Context&& other) noexcept {
    const Context previous(std::exchange(state_, std::move(other.state_)),
                           std::exchange(owner_, other.owner_));
    return *this;
}

Context::~Context() {
    if (state_ && owner_) state_->close();
}

const std::shared_ptr<ContextState>& Context::state() const {
    if (!state_) fail(ErrorCode::stale_object, "this Context has been moved from");
    return state_;
}

const ContextInfo& Context::info() const {
    return state()->info();
}

bool Context::has_extension(std::string_view name) const {
    return state()->gl().has(name);
}

void* Context::proc_address(const char* name) const {
    return state()->native().proc_address(name);
}

bool Context::is_current() const {
    return state()->is_current();
}

// NOLINTBEGIN(readability-make-member-function-const): they change the context that the handle stands for.
void Context::make_current() {
    state()->make_current();
}

void Context::release() {
    state()->release();
}
// NOLINTEND(readability-make-member-function-const)

ScopedCurrent::ScopedCurrent(Context& context) : switch_(std::make_unique<ContextSwitch>(*context.state())) {}

ScopedCurrent::~ScopedCurrent() = default;

}  // namespace mural
