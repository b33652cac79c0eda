#include "gl/context_state.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace mural {
namespace {

/// Each thread's last context, as no window system tells a context that another has taken its place.
/// A `thread_local` would not do: MinGW frees its memory before it runs the destructor.
class LastMadeCurrent {
public:
    std::weak_ptr<ContextState> get() {
        const std::lock_guard lock(mutex_);
        return contexts_[std::this_thread::get_id()];
    }
    std::weak_ptr<ContextState> exchange(std::weak_ptr<ContextState> next) {
        const std::lock_guard lock(mutex_);
        std::erase_if(contexts_, [](const auto& entry) { return entry.second.expired(); });
        return std::exchange(contexts_[std::this_thread::get_id()], std::move(next));
    }

private:
    std::mutex mutex_;
    std::map<std::thread::id, std::weak_ptr<ContextState>> contexts_;
};

/// Never destroyed, as a host may use a context in the destructor of a static object.
LastMadeCurrent& last_made_current() {
    static auto* const only = new LastMadeCurrent;
    return *only;
}

bool is_software(std::string_view renderer) {
    constexpr std::array names{"llvmpipe", "softpipe", "software rasterizer", "swiftshader", "basic render"};
    const std::string lower = lower_case(renderer);
    return std::ranges::any_of(names, [&](const char* name) { return lower.contains(name); });
}

/// If `next` cannot be made current, `previous` is again.
bool switch_contexts(NativeContext* previous, NativeContext& next) {
    // The dispatch library lets a thread have an EGL or a GLX context, never both.
    if (previous != nullptr && previous->backend() != next.backend()) previous->release();
    if (next.make_current()) return true;
    if (previous != nullptr) static_cast<void>(previous->make_current());
    return false;
}

void switch_back(NativeContext& current, NativeContext* previous) {
    current.release();
    if (previous != nullptr) static_cast<void>(previous->make_current());
}

void read_limits(const Gl& gl, ContextInfo& info) {
    info.max_texture_size = gl.integer(GL_MAX_TEXTURE_SIZE);
    std::array<GLint, 2> viewport{};
    gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    info.max_viewport = {viewport[0], viewport[1]};
    info.max_target_size = std::min({info.max_texture_size, viewport[0], viewport[1]});
    if (gl.features.framebuffers) {
        info.max_target_size = std::min(info.max_target_size, gl.integer(GL_MAX_RENDERBUFFER_SIZE));
        info.max_color_attachments =
            std::min(gl.integer(GL_MAX_COLOR_ATTACHMENTS), gl.integer(GL_MAX_DRAW_BUFFERS));
    }
    if (gl.features.multisampling) info.max_samples = gl.integer(GL_MAX_SAMPLES);
}

Gl inspect_current(const NativeContext& native, Features allowed, ContextInfo& info) {
    Gl gl([&](const char* name) { return native.proc_address(name); }, allowed);
    info.backend = native.backend();
    info.api = gl.api;
    info.version = gl.version;
    info.vendor = gl.string(GL_VENDOR);
    info.renderer = gl.string(GL_RENDERER);
    info.version_text = gl.string(GL_VERSION);
    info.hardware = !is_software(info.renderer);
    info.format = native.format();
    info.features = gl.features;
    read_limits(gl, info);
    return gl;
}

Gl inspect(NativeContext& native, Features allowed, ContextInfo& info) {
    if (native.is_current()) return inspect_current(native, allowed, info);

    const std::unique_ptr<NativeContext> previous = current_native_context();
    if (!switch_contexts(previous.get(), native))
        fail(ErrorCode::no_driver, "its context cannot be made current");
    const std::shared_ptr<void> on_leaving(nullptr, [&](void*) { switch_back(native, previous.get()); });
    return inspect_current(native, allowed, info);
}

GLsync as_fence(std::uintptr_t name) {
    return reinterpret_cast<GLsync>(name);  // NOLINT(performance-no-int-to-ptr): it is an opaque handle.
}

void destroy(const Gl& gl, ObjectKind kind, std::uintptr_t handle) {
    const auto name = static_cast<GLuint>(handle);
    switch (kind) {
        case ObjectKind::texture: return gl.DeleteTextures(1, &name);
        case ObjectKind::renderbuffer: return gl.DeleteRenderbuffers(1, &name);
        case ObjectKind::buffer: return gl.DeleteBuffers(1, &name);
        case ObjectKind::program: return gl.DeleteProgram(name);
        case ObjectKind::fence: return gl.DeleteSync(as_fence(handle));
        case ObjectKind::framebuffer: return gl.DeleteFramebuffers(1, &name);
        case ObjectKind::vertex_array: return gl.DeleteVertexArrays(1, &name);
    }
}

std::uintptr_t create(const Gl& gl, ObjectKind kind) {
    GLuint name = 0;
    switch (kind) {
        case ObjectKind::texture: gl.GenTextures(1, &name); break;
        case ObjectKind::renderbuffer: gl.GenRenderbuffers(1, &name); break;
        case ObjectKind::buffer: gl.GenBuffers(1, &name); break;
        case ObjectKind::program: return gl.CreateProgram();
        case ObjectKind::fence:
            return reinterpret_cast<std::uintptr_t>(gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        case ObjectKind::framebuffer: gl.GenFramebuffers(1, &name); break;
        case ObjectKind::vertex_array: gl.GenVertexArrays(1, &name); break;
    }
    return name;
}

}  // namespace

ContextState::ContextState(std::unique_ptr<NativeContext> native, Role role, std::string platform,
                           Features allowed, const ContextState* neighbour)
    : native_(std::move(native)),
      role_(role),
      info_{.platform = std::move(platform)},
      gl_(inspect(*native_, allowed, info_)),
      group_(neighbour != nullptr ? neighbour->group_ : std::make_shared<Group>()),
      thread_(role == Role::adopted ? std::this_thread::get_id() : std::thread::id()) {
    const std::lock_guard lock(group_->mutex);
    group_->members.push_back(this);
}

NativeContext& ContextState::native() const {
    if (!native_) fail(ErrorCode::stale_object, "the context has been destroyed");
    return *native_;
}

void ContextState::make_current() {
    if (!native().is_current()) {
        // Mesa's GLX would let two threads have one context, and they would then corrupt it.
        const bool unguarded = role_ != Role::adopted && info_.backend == Backend::glx;
        if (unguarded && is_on_another_thread()) fail_not_current("the context");
        if (!switch_contexts(current_native_context().get(), *native_)) {
            if (is_on_another_thread()) fail_not_current("the context");
            fail(ErrorCode::wrong_context, "the driver would not make the context current");
        }
    }
    claim_thread();
}

void ContextState::release() {
    if (is_current()) {
        finish_if_shared();
        native_->release();
    }
    leave_thread();
}

bool ContextState::is_on_another_thread() const {
    const std::thread::id thread = thread_;
    return thread != std::thread::id() && thread != std::this_thread::get_id();
}

void ContextState::claim_thread() {
    const std::shared_ptr<ContextState> displaced = last_made_current().exchange(weak_from_this()).lock();
    if (displaced) displaced->leave_thread();
    thread_ = std::this_thread::get_id();
}

void ContextState::leave_thread() {
    std::thread::id here = std::this_thread::get_id();
    thread_.compare_exchange_strong(here, std::thread::id());
}

/// Another context is sure to see only what has been completed.
void ContextState::finish_if_shared() {
    std::unique_lock lock(group_->mutex);
    const bool shared = group_->members.size() > 1;
    lock.unlock();
    if (shared) gl_.Finish();
}

void ContextState::close() {
    if (!native_) return;
    cache_.clear();
    if (is_current()) finish_if_shared();
    {
        const std::lock_guard lock(group_->mutex);
        std::erase(group_->members, this);
        std::erase_if(group_->garbage, [this](const Garbage& garbage) { return garbage.only_in == this; });
    }
    native_.reset();
}

ContextState* ContextState::collect_garbage() {
    const std::lock_guard lock(group_->mutex);
    const auto& members = group_->members;
    // The host's context may have been adopted twice, so this one comes first.
    auto found = std::ranges::find(members, this);
    if (found == members.end() || !is_current()) {
        found =
            std::ranges::find_if(members, [](const ContextState* member) { return member->is_current(); });
    }
    if (found == members.end()) return nullptr;

    std::erase_if(group_->garbage, [current = *found](const Garbage& garbage) {
        const bool visible = garbage.only_in == nullptr || garbage.only_in == current;
        if (visible) destroy(current->gl_, garbage.kind, garbage.name);
        return visible;
    });
    return *found;
}

void ContextState::require_current(std::string_view what) {
    if (collect_garbage() != this) fail_not_current(what);
}

ContextState& ContextState::require_sharing(std::string_view what) {
    ContextState* current = collect_garbage();
    if (current == nullptr) fail_not_current(what);
    return *current;
}

void ContextState::fail_not_current(std::string_view what) const {
    if (!native_) fail(ErrorCode::stale_object, "{} cannot be used: its context has been destroyed", what);
    if (is_on_another_thread()) {
        fail(ErrorCode::wrong_thread,
             "{} is in use on another thread: release() the context there, then make it current here", what);
    }
    fail(ErrorCode::wrong_context, "{} cannot be used: {}. Make its own context current", what,
         current_native_context() ? "the current context cannot see it"
                                  : "no context is current on this thread");
}

void ContextState::discard(ObjectKind kind, std::uintptr_t name) noexcept {
    const bool shared = kind != ObjectKind::framebuffer && kind != ObjectKind::vertex_array;
    {
        const std::lock_guard lock(group_->mutex);
        const auto& members = group_->members;
        if (shared ? members.empty() : std::ranges::find(members, this) == members.end()) return;
        group_->garbage.push_back({kind, name, shared ? nullptr : this});
    }
    collect_garbage();
}

ContextSwitch::ContextSwitch(ContextState& context) {
    if (context.native().is_current()) return;
    previous_ = current_native_context();
    displaced_ = last_made_current().get();
    context.make_current();
    context_ = context.shared_from_this();
}

ContextSwitch::~ContextSwitch() {
    if (!context_) return;
    context_->release();
    if (previous_) static_cast<void>(switch_contexts(current_native_context().get(), *previous_));
    if (const auto displaced = displaced_.lock(); displaced && displaced->is_current())
        displaced->claim_thread();
}

GlObject::GlObject(ContextState& context, ObjectKind kind)
    : context_(context.shared_from_this()), kind_(kind), name_(create(context.gl(), kind)) {}

GlObject& GlObject::operator=(GlObject&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(kind_, other.kind_);
    std::swap(name_, other.name_);
    return *this;
}

GlObject::~GlObject() {
    if (context_) context_->discard(kind_, name_);
}

GLsync GlObject::fence() const {
    return as_fence(name_);
}

}  // namespace mural
