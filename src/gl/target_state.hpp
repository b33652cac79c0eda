#pragma once

#include <mural/render_target.hpp>

#include "gl/texture_state.hpp"

namespace mural {

/// What a `RenderTarget` stands for: the part that differs between framebuffer objects and pbuffers.
class TargetState {
public:
    virtual ~TargetState() = default;
    TargetState(const TargetState&) = delete;
    TargetState& operator=(const TargetState&) = delete;

    std::shared_ptr<ContextState> owner;
    TargetKind kind;
    Size size;
    int samples = 0;
    std::vector<Texture> colors;
    int passes = 0;

    [[nodiscard]] virtual Texture* depth_texture() { return nullptr; }
    /// Where a pass draws.
    [[nodiscard]] virtual ContextState& drawing_context() = 0;
    [[nodiscard]] virtual GLuint drawing_framebuffer() const { return 0; }
    [[nodiscard]] virtual GLuint finished_framebuffer() const = 0;

    virtual void resize(Size size) = 0;
    /// Lets it use a `ShaderResolve` until it is resized.
    virtual void allow_shader_resolve() {}
    /// Before the outermost pass, while the context from before it is current.
    virtual void begin_pass(ContextState& current) = 0;
    /// At the end of each pass, while the drawing context is current.
    virtual void resolve() = 0;
    /// After the outermost pass, while the context from before it is current again.
    virtual void end_pass(ContextState& /*current*/) {}

    /// Calls `visit` with the state of each colour and depth texture.
    template <typename Visit>
    void for_each_texture(Visit visit) {
        for (const Texture& color : colors) visit(*color.state());
        if (const Texture* depth = depth_texture()) visit(*depth->state());
    }

protected:
    TargetState(ContextState& owner, TargetKind kind, Size size)
        : owner(owner.shared_from_this()), kind(kind), size(size) {}
};

/// With no `colors`, it makes those that `options` name.
std::shared_ptr<TargetState> make_framebuffer_target(ContextState& owner, const TargetOptions& options,
                                                     std::vector<Texture> colors);
std::shared_ptr<TargetState> make_pbuffer_target(ContextState& owner, const TargetOptions& options);

}  // namespace mural
