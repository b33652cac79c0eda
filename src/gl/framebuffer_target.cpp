#include "core/fail.hpp"
#include "gl/framebuffer.hpp"
#include "gl/shader_resolve.hpp"
#include "gl/target_state.hpp"

#include <algorithm>

namespace mural {
namespace {

/// Depth and stencil, which several targets may share.
struct DepthStorage {
    TextureFormat format = TextureFormat::depth24_stencil8;
    Size size;
    int samples = 0;
    std::optional<Renderbuffer> buffer;
    /// With a buffer as well, this gets the resolved depth.
    std::optional<Texture> texture;

    void attach(const Gl& gl) const {
        if (!buffer) return texture->state()->attach(gl);
        for (const GLenum point : attachment_points(traits_of(format), 0)) buffer->attach(gl, point);
    }
};

int nearest_sample_count(const ContextState& context, const TargetOptions& options) {
    if (options.samples <= 1) return 0;
    int most = context.info().max_samples;
    if (std::ranges::find(options.colors, TextureFormat::r32ui) != options.colors.end()) {
        const Gl& gl = context.gl();
        most = std::min(most, gl.version >= (gl.is_es() ? 31 : 32) ? gl.integer(GL_MAX_INTEGER_SAMPLES) : 0);
    }
    return most > 1 ? std::min(options.samples, most) : 0;
}

class FramebufferTarget final : public TargetState {
public:
    FramebufferTarget(ContextState& context, const TargetOptions& options, std::vector<Texture> textures)
        : TargetState(context, TargetKind::framebuffer, options.size),
          finished_(context, ObjectKind::framebuffer) {
        samples = nearest_sample_count(context, options);
        colors = std::move(textures);
        for (std::size_t i = colors.size(); i < options.colors.size(); ++i) {
            const bool filtered = options.mipmaps && !traits_of(options.colors[i]).is_integer();
            colors.push_back(make_texture(options.colors[i], filtered ? Mipmaps::automatic : Mipmaps::none));
        }
        if (samples > 0) {
            multisampled_ = GlObject(context, ObjectKind::framebuffer);
            for (std::size_t i = 0; i < colors.size(); ++i) sample_buffers_.emplace_back(context);
        }
        if (options.share_depth == nullptr) make_depth(options);
        allocate_buffers();
        if (options.share_depth != nullptr) share_depth(*options.share_depth->state());
        attach();
    }

    Texture* depth_texture() override { return depth_ && depth_->texture ? &*depth_->texture : nullptr; }
    ContextState& drawing_context() override { return *owner; }
    [[nodiscard]] GLuint drawing_framebuffer() const override {
        return (multisampled_ ? multisampled_ : finished_).name();
    }
    [[nodiscard]] GLuint finished_framebuffer() const override { return finished_.name(); }

    void resize(Size next) override {
        for (const Texture& color : colors) {
            if (!color.state()->owned)
                fail(ErrorCode::invalid_argument, "a target on a borrowed texture cannot be resized");
        }
        const auto allocate = [this](Size wanted) {
            size = wanted;
            shader_resolve_.reset();
            for_each_texture([&](TextureState& texture) { texture.allocate(wanted); });
            allocate_buffers();
            attach();
        };
        const Size before = size;
        try {
            allocate(next);
        } catch (const Error&) {
            allocate(before);
            throw;
        }
    }

    void allow_shader_resolve() override {
        if (color_count() != 1 || depth_texture() != nullptr ||
            !ShaderResolve::suits(*owner, colors[0].format(), samples))
            return;
        shader_resolve_.emplace(*owner, colors[0].format(), size);
        sample_buffers_[0] = Renderbuffer(*owner);
        attach();
    }

    void begin_pass(ContextState& /*current*/) override {
        if (depth_ && depth_->size != size) {
            fail(ErrorCode::incomplete_target,
                 "this target has {} pixels, but its shared depth buffer has {}: resize it too", size,
                 depth_->size);
        }
    }

    void resolve() override {
        if (multisampled_) resolve_samples();
        for (const Texture& color : colors) color.state()->update_mipmaps(gl());
    }

private:
    [[nodiscard]] const Gl& gl() const { return owner->gl(); }
    [[nodiscard]] int color_count() const { return static_cast<int>(colors.size()); }

    Texture make_texture(TextureFormat format, Mipmaps mipmaps) {
        const bool depth = traits_of(format).is_depth();
        const TextureUsage usage{.render_target = true,
                                 .read = !depth || !gl().is_es() || gl().has("GL_NV_read_depth"),
                                 .write = !depth && samples == 0};
        return Texture(std::make_shared<TextureState>(*owner, TextureOptions{size, format, usage, mipmaps}));
    }

    void make_depth(const TargetOptions& options) {
        if (options.depth == DepthBuffer::none) return;
        depth_ = std::make_shared<DepthStorage>();
        depth_->format = options.depth_format;
        if (options.depth == DepthBuffer::texture)
            depth_->texture = make_texture(options.depth_format, Mipmaps::none);
        if (options.depth == DepthBuffer::buffer || samples > 0) depth_->buffer.emplace(*owner);
    }

    void share_depth(const TargetState& other) {
        const auto* lender = dynamic_cast<const FramebufferTarget*>(&other);
        if (lender == nullptr || !lender->depth_)
            fail(ErrorCode::invalid_argument, "the other target has no depth buffer to share");
        if (!lender->owner->shares_with(*owner)) {
            fail(ErrorCode::wrong_context,
                 "the other target's depth buffer is in a context that this one cannot see");
        }
        depth_ = lender->depth_;
        if (depth_->size != size || depth_->samples != samples) {
            fail(ErrorCode::incomplete_target,
                 "a target of {} with {} samples cannot share a depth buffer of {} with {}", size, samples,
                 depth_->size, depth_->samples);
        }
    }

    void allocate_buffers() {
        const auto allocate = [this](Renderbuffer& buffer, TextureFormat format) {
            gl().take_errors();
            samples = buffer.allocate(gl(), traits_of(format).internal_format, size, samples);
            check_allocation(gl(), samples > 0 ? "multisampled buffer" : "buffer", traits_of(format).name,
                             size);
        };
        for (std::size_t i = 0; i < sample_buffers_.size(); ++i)
            allocate(sample_buffers_[i], colors[i].format());
        if (!depth_) return;
        if (depth_->buffer) allocate(*depth_->buffer, depth_->format);
        depth_->size = size;
        depth_->samples = samples;
    }

    void attach() {
        StateGuard guard(gl());
        guard.bind_framebuffer(finished_.name());
        for (int i = 0; i < color_count(); ++i) colors[i].state()->attach(gl(), i);
        select_color_attachments(gl(), color_count());
        if (multisampled_) {
            if (const Texture* depth = depth_texture()) depth->state()->attach(gl());
            check_complete(gl(), "this render target");
            gl().BindFramebuffer(GL_FRAMEBUFFER, multisampled_.name());
            if (shader_resolve_) {
                shader_resolve_->attach(gl());
            } else {
                for (int i = 0; i < color_count(); ++i)
                    sample_buffers_[i].attach(gl(), GL_COLOR_ATTACHMENT0 + i);
            }
            select_color_attachments(gl(), color_count());
        }
        if (depth_) depth_->attach(gl());
        check_complete(gl(), "this render target");
    }

    void resolve_samples() {
        const auto blit = [this](GLbitfield buffers) {
            gl().BlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, buffers,
                                 GL_NEAREST);
        };
        StateGuard guard(gl());
        guard.enable(GL_SCISSOR_TEST, false);
        guard.rasterize();
        guard.bind_framebuffer(finished_.name());
        if (shader_resolve_) return shader_resolve_->resolve(*owner);
        gl().BindFramebuffer(GL_READ_FRAMEBUFFER, multisampled_.name());
        // A blit reads one attachment and writes all that are selected. Going down leaves 0 as the read
        // buffer.
        for (int i = color_count() - 1; i >= 0; --i) {
            std::vector<GLenum> only(i + 1, GL_NONE);
            only.back() = GL_COLOR_ATTACHMENT0 + i;
            gl().ReadBuffer(only.back());
            gl().DrawBuffers(i + 1, only.data());
            blit(GL_COLOR_BUFFER_BIT);
        }
        if (depth_texture() != nullptr) {
            blit(GL_DEPTH_BUFFER_BIT | (traits_of(depth_->format).has_stencil() ? GL_STENCIL_BUFFER_BIT : 0));
        }
    }

    GlObject finished_;
    GlObject multisampled_;
    std::vector<Renderbuffer> sample_buffers_;
    std::optional<ShaderResolve> shader_resolve_;
    std::shared_ptr<DepthStorage> depth_;
};

}  // namespace

std::shared_ptr<TargetState> make_framebuffer_target(ContextState& owner, const TargetOptions& options,
                                                     std::vector<Texture> colors) {
    const ContextInfo& info = owner.info();
    if (!info.features.framebuffers) {
        fail(ErrorCode::unsupported,
             "this render target needs framebuffer objects (OpenGL 3.0, "
             "GL_ARB_framebuffer_object or GL_EXT_framebuffer_object), which this context lacks");
    }
    if (std::ssize(options.colors) > info.max_color_attachments) {
        fail(ErrorCode::too_large, "{} colour attachments are past the driver's limit of {}",
             options.colors.size(), info.max_color_attachments);
    }
    auto target = std::make_shared<FramebufferTarget>(owner, options, std::move(colors));
    if (owner.gl().GetTexLevelParameteriv == nullptr) {
        owner.cached<TargetSizes>().remember(target->finished_framebuffer(),
                                             std::shared_ptr<const Size>(target, &target->size));
    }
    return target;
}

}  // namespace mural
