#include <mural/render_target.hpp>

#include "core/fail.hpp"
#include "gl/framebuffer.hpp"
#include "gl/target_state.hpp"

namespace mural {
namespace {

void check_options(ContextState& context, const TargetOptions& options) {
    context.require_current("this context");
    check_surface_size("render target", options.size, context.info().max_target_size);
    if (options.samples < 0)
        fail(ErrorCode::invalid_argument, "a target cannot have {} samples", options.samples);
    for (const TextureFormat format : options.colors) {
        if (traits_of(format).is_depth())
            fail(ErrorCode::invalid_argument, "{} is no colour format", traits_of(format).name);
    }
    if (!traits_of(options.depth_format).is_depth()) {
        fail(ErrorCode::invalid_argument, "{} is no depth format", traits_of(options.depth_format).name);
    }
    if (options.colors.empty() && options.depth != DepthBuffer::texture && options.share_depth == nullptr) {
        fail(ErrorCode::incomplete_target,
             "a target with no colour needs a depth texture, or there is nothing to draw into");
    }
}

void check_idle(TargetState& target) {
    target.for_each_texture([](const TextureState& texture) {
        if (texture.locked) fail(ErrorCode::in_use, "a texture of this target is locked: unlock it first");
        if (texture.bindings > 0)
            fail(ErrorCode::in_use, "this target is bound as a texture: release it first");
    });
}

void clear_target(const Gl& gl, const TargetState& target, const Clear& clear) {
    const GLbitfield buffers = (clear.color ? GL_COLOR_BUFFER_BIT : 0) |
                               (clear.depth ? GL_DEPTH_BUFFER_BIT : 0) |
                               (clear.stencil ? GL_STENCIL_BUFFER_BIT : 0);
    if (buffers == 0) return;
    const int colors = static_cast<int>(target.colors.size());
    StateGuard guard(gl);
    guard.write_all_colors(colors);
    guard.write_depth(true);
    guard.write_all_stencil_bits();
    guard.rasterize();
    gl.Clear(buffers);
    for (int i = 0; i < colors && clear.color && gl.ClearBufferuiv != nullptr; ++i) {
        constexpr std::array<GLuint, 4> zeros{};
        if (traits_of(target.colors[i].format()).is_integer()) gl.ClearBufferuiv(GL_COLOR, i, zeros.data());
    }
}

}  // namespace

RenderTarget::RenderTarget(const Context& context, const TargetOptions& options) {
    ContextState& owner = *context.state();
    check_options(owner, options);
    const bool pbuffer = options.kind == TargetKind::pbuffer ||
                         (options.kind == TargetKind::automatic && !owner.info().features.framebuffers);
    state_ = pbuffer ? make_pbuffer_target(owner, options) : make_framebuffer_target(owner, options, {});
}

RenderTarget::RenderTarget(const Context& context, Texture color, const TargetOptions& options) {
    ContextState& owner = *context.state();
    TargetOptions derived = options;
    derived.size = color.size();
    derived.colors = {color.format()};
    check_options(owner, derived);
    color.state()->context->require_sharing("this texture");
    if (!color.state()->options.usage.render_target || options.kind == TargetKind::pbuffer) {
        fail(ErrorCode::invalid_argument,
             "only a framebuffer object draws into a texture, and only if its usage has `render_target`");
    }
    std::vector<Texture> colors;
    colors.push_back(std::move(color));
    state_ = make_framebuffer_target(owner, derived, std::move(colors));
}

const std::shared_ptr<TargetState>& RenderTarget::state() const {
    if (!state_) fail(ErrorCode::stale_object, "this RenderTarget has been moved from");
    return state_;
}

Size RenderTarget::size() const {
    return state()->size;
}

int RenderTarget::samples() const {
    return state()->samples;
}

TargetKind RenderTarget::kind() const {
    return state()->kind;
}

unsigned RenderTarget::framebuffer() const {
    return state()->finished_framebuffer();
}

Texture& RenderTarget::color(int index) const {
    std::vector<Texture>& colors = state()->colors;
    if (index < 0 || index >= std::ssize(colors))
        fail(ErrorCode::invalid_argument, "this target has no colour attachment {}", index);
    return colors[index];
}

Texture& RenderTarget::depth() const {
    Texture* texture = state()->depth_texture();
    if (texture == nullptr)
        fail(ErrorCode::invalid_argument, "this target was not made with DepthBuffer::texture");
    return *texture;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the target that the handle stands for.
void RenderTarget::resize(Size size) {
    TargetState& target = *state();
    target.owner->require_current("this render target");
    check_surface_size("render target", size, target.owner->info().max_target_size);
    if (target.passes > 0) fail(ErrorCode::in_use, "this target is being drawn into: end that pass first");
    check_idle(target);
    if (size != target.size) target.resize(size);
}

struct Pass::Open {
    std::shared_ptr<TargetState> target;
    std::shared_ptr<ContextState> outer;
    std::optional<ContextSwitch> inside;
    std::optional<StateGuard> guard;

    void count(int change) const {
        target->passes += change;
        target->for_each_texture([change](TextureState& texture) { texture.passes += change; });
    }
};

Pass::Pass(RenderTarget& target, const Clear& clear) : open_(std::make_unique<Open>()) {
    open_->target = target.state();
    TargetState& state = *open_->target;
    ContextState& outer = state.owner->require_sharing("this render target");
    // Inside a pbuffer's pass, the pbuffer's context stands in for the one that the user knows.
    if (outer.role() != ContextState::Role::pbuffer_target)
        state.owner->require_current("this render target");
    open_->outer = outer.shared_from_this();
    check_idle(state);
    if (state.passes == 0) state.begin_pass(outer);

    ContextState& context = state.drawing_context();
    if (&context != &outer) open_->inside.emplace(context);
    StateGuard& guard = open_->guard.emplace(context.gl());
    guard.bind_framebuffer(state.drawing_framebuffer());
    guard.viewport(Rect::of(state.size));
    guard.keep_scissor();
    guard.enable(GL_SCISSOR_TEST, false);
    guard.clear_values(clear.color.value_or(Color{}), clear.depth.value_or(1), clear.stencil.value_or(0));
    clear_target(context.gl(), state, clear);
    open_->count(1);
}

Pass::~Pass() {
    TargetState& state = *open_->target;
    open_->count(-1);
    if (!state.drawing_context().is_current()) {
        open_->guard->abandon();
        return;
    }
    try {
        state.resolve();
        open_->guard.reset();
        open_->inside.reset();
        if (state.passes == 0) state.end_pass(*open_->outer);
    } catch (const Error&) {
        // Only a lost context or spent memory gets here, and the next call reports either.
    }
}

unsigned Pass::framebuffer() const {
    return open_->target->drawing_framebuffer();
}

}  // namespace mural
