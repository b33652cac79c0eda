#include "core/fail.hpp"
#include "gl/pixel_source.hpp"
#include "gl/target_state.hpp"

namespace mural {
namespace {

/// A pbuffer with a context of its own, which shares objects with `owner`.
class Pbuffer {
public:
    Pbuffer(ContextState& owner, Size size, const SurfaceRequest& format, bool bindable, bool mipmaps) {
        const ContextInfo& info = owner.info();
        const int version = info.api == Api::core ? 33 : info.api == Api::es ? 30 : 21;
        context_ = std::make_shared<ContextState>(
            owner.native().create_shared({info.api, version, size, format, bindable, mipmaps}),
            ContextState::Role::pbuffer_target, "pbuffer", info.features, &owner);
    }
    ~Pbuffer() { context_->close(); }
    Pbuffer(const Pbuffer&) = delete;
    Pbuffer& operator=(const Pbuffer&) = delete;

    [[nodiscard]] ContextState& context() const { return *context_; }

    /// Makes the pbuffer the image of `texture`. `gl` belongs to the current context.
    bool bind(const Gl& gl, const TextureState& texture) {
        StateGuard guard(gl);
        guard.bind_texture(texture.name);
        bound_ = context_->native().bind_surface_as_texture();
        // The driver makes room for the levels at most.
        if (bound_) texture.update_mipmaps(gl);
        return bound_;
    }
    void release() {
        if (std::exchange(bound_, false)) context_->native().release_surface_from_texture();
    }

private:
    std::shared_ptr<ContextState> context_;
    bool bound_ = false;
};

/// Whether the driver's render-to-texture works. Mesa's reports success, and then samples zeros or, on zink,
/// has the picture upside down.
class BindingProbe {
public:
    explicit BindingProbe(ContextState& owner)
        : works_(!owner.gl().is_es() && probe(owner, false)),
          // A bound pbuffer has only the levels that it was made with.
          works_with_mipmaps_(works_ && owner.info().backend == Backend::wgl && probe(owner, true)) {}

    [[nodiscard]] bool works(bool mipmaps) const { return mipmaps ? works_with_mipmaps_ : works_; }

private:
    static bool probe(ContextState& owner, bool mipmaps) {
        using Pixels = std::array<std::uint8_t, 8>;
        constexpr Size size{1, 2};
        constexpr Pixels green_below_magenta{0, 255, 0, 255, 255, 0, 255, 255};
        Pbuffer pbuffer(owner, size, {}, true, mipmaps);
        const Gl& gl = pbuffer.context().gl();
        {
            const ContextSwitch current(pbuffer.context());
            gl.ClearColor(1, 0, 1, 1);
            gl.Clear(GL_COLOR_BUFFER_BIT);
            gl.Enable(GL_SCISSOR_TEST);
            gl.Scissor(0, 0, 1, 1);
            gl.ClearColor(0, 1, 0, 1);
            gl.Clear(GL_COLOR_BUFFER_BIT);
        }
        const TextureState texture(owner,
                                   {.size = size, .mipmaps = mipmaps ? Mipmaps::automatic : Mipmaps::none});
        if (!pbuffer.bind(owner.gl(), texture)) return false;

        Pixels sampled{};
        Pixels mean{};
        {
            StateGuard guard(owner.gl());
            guard.pack(0, 0);
            guard.bind_texture(texture.name);
            owner.gl().GetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, sampled.data());
            if (mipmaps) owner.gl().GetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, mean.data());
            owner.gl().take_errors();
        }
        pbuffer.release();

        // A pass need not clear, so the picture must also outlast the release.
        Pixels kept{};
        const ContextSwitch current(pbuffer.context());
        gl.ReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, kept.data());
        return sampled == green_below_magenta && kept == sampled &&
               (!mipmaps || std::abs(mean[0] - 128) <= 2);
    }

    bool works_;
    bool works_with_mipmaps_;
};

SurfaceRequest format_for(const TargetOptions& options) {
    const bool depth = options.depth != DepthBuffer::none;
    const int stencil = depth && traits_of(options.depth_format).has_stencil() ? 8 : 0;
    const SurfaceFormat required{8, 8, depth ? 24 : 0, stencil};
    SurfaceFormat preferred = required;
    preferred.samples = options.samples > 1 ? options.samples : 0;
    return {required, preferred};
}

/// Between passes the texture has the picture: by the driver's binding if that works, else as a copy.
class PbufferTarget final : public TargetState {
public:
    PbufferTarget(ContextState& context, const TargetOptions& options)
        : TargetState(context, TargetKind::pbuffer, options.size),
          format_(format_for(options)),
          binds_(options.samples <= 1 && context.cached<BindingProbe>().works(options.mipmaps)),
          pbuffer_(std::make_unique<Pbuffer>(context, size, format_, binds_, options.mipmaps)) {
        const Mipmaps mipmaps = options.mipmaps ? Mipmaps::automatic : Mipmaps::none;
        colors.emplace_back(std::make_shared<TextureState>(
            context, TextureOptions{size, TextureFormat::rgba8, {.read = true}, mipmaps}));
        samples = pbuffer_->context().info().format.samples;
    }

    ContextState& drawing_context() override { return pbuffer_->context(); }
    [[nodiscard]] GLuint finished_framebuffer() const override {
        fail(ErrorCode::unsupported,
             "a pbuffer has no framebuffer object: read it inside the pass, or lock its texture");
    }

    void resize(Size next) override {
        auto replacement = std::make_unique<Pbuffer>(*owner, next, format_, binds_,
                                                     texture().options.mipmaps != Mipmaps::none);
        pbuffer_->release();
        pbuffer_ = std::move(replacement);
        size = next;
        texture().is_pbuffer = false;
        texture().allocate(next);
    }

    void begin_pass(ContextState& current) override {
        // Draws that sample the old picture must be done before another context replaces it.
        current.gl().Finish();
        pbuffer_->release();
    }

    void resolve() override {
        if (!binds_) copy();
    }

    void end_pass(ContextState& current) override {
        if (binds_) texture().is_pbuffer = pbuffer_->bind(current.gl(), texture());
        if (!binds_ || texture().is_pbuffer) return;
        // The driver turned this one down after all.
        binds_ = false;
        texture().allocate(size);
        const ContextSwitch inside(drawing_context());
        copy();
    }

private:
    TextureState& texture() { return *colors.front().state(); }

    void copy() {
        ContextState& context = drawing_context();
        const Gl& gl = context.gl();
        const PixelSource source(context, {.framebuffer = 0});
        StateGuard guard(gl);
        guard.bind_texture(texture().name);
        if (samples > 0 && gl.is_es()) {
            // OpenGL ES resolves a surface for glReadPixels, but not for a copy.
            Image pixels(size, {});
            source.read_into(pixels.view().flipped());
            guard.unpack(0, 0);
            gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                             pixels.view().data);
        } else {
            guard.unpack(0, 0);
            gl.CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, size.width, size.height);
        }
        texture().update_mipmaps(gl);
    }

    SurfaceRequest format_;
    bool binds_;
    std::unique_ptr<Pbuffer> pbuffer_;
};

}  // namespace

std::shared_ptr<TargetState> make_pbuffer_target(ContextState& owner, const TargetOptions& options) {
    const auto refuse = [](std::string_view feature) {
        fail(ErrorCode::unsupported, "{} needs framebuffer objects: a pbuffer cannot have it", feature);
    };
    if (options.colors != std::vector{TextureFormat::rgba8})
        refuse("any colour other than one RGBA8 attachment");
    if (options.depth == DepthBuffer::texture) refuse("a depth texture");
    if (options.depth != DepthBuffer::none && options.depth_format == TextureFormat::depth32f)
        refuse("float depth");
    if (options.share_depth != nullptr) refuse("a shared depth buffer");
    return std::make_shared<PbufferTarget>(owner, options);
}

}  // namespace mural
