#pragma once

#include "gl/state_guard.hpp"
#include "gl/texture_state.hpp"

#include <vector>

namespace mural {

/// Throws `invalid_argument` or `too_large`. `what` is "texture" or "render target".
void check_surface_size(std::string_view what, Size size, int limit);

/// Turns a GL error from making storage into `out_of_memory` or `unsupported`.
void check_allocation(const Gl& gl, std::string_view what, std::string_view format, Size size);

/// Throws `incomplete_target` unless the driver can draw into the framebuffer that is bound.
void check_complete(const Gl& gl, std::string_view what);

/// Where an image of this format goes. Depth and stencil are apart, as the EXT extension wants them.
std::vector<GLenum> attachment_points(const FormatTraits& traits, int color);

/// Draws to the first `count` colour attachments of the framebuffer that is bound, and reads from the first.
void select_color_attachments(const Gl& gl, int count);

/// The sizes of a context's render targets, as OpenGL ES 3.0 cannot be asked for a texture's.
class TargetSizes {
public:
    explicit TargetSizes(ContextState& /*context*/) {}

    /// It is forgotten when `size` expires, which may happen on any thread.
    void remember(GLuint framebuffer, std::weak_ptr<const Size> size);
    /// Empty for a framebuffer of the host's.
    [[nodiscard]] Size of(GLuint framebuffer) const;

private:
    std::map<GLuint, std::weak_ptr<const Size>> sizes_;
};

class Renderbuffer {
public:
    explicit Renderbuffer(ContextState& context) : object_(context, ObjectKind::renderbuffer) {}

    /// Gives it new storage under the same name. Returns the samples that the driver gave it.
    int allocate(const Gl& gl, GLenum internal_format, Size size, int samples);
    void attach(const Gl& gl, GLenum point) const;

private:
    GlObject object_;
};

/// A framebuffer around one level of a texture, bound for a scope.
class LevelFramebuffer {
public:
    LevelFramebuffer(ContextState& current, const TextureState& texture, int level);

private:
    GlObject framebuffer_;
    StateGuard guard_;
};

}  // namespace mural
