#pragma once

#include "gl/texture_state.hpp"

namespace mural {

/// A colour buffer of four samples that a shader of mural's resolves. llvmpipe compiles its own resolve anew
/// in every process, which takes a third of a thumbnail's time, but keeps this one in its cache on disk.
/// Resolving draws, so it is only for targets around which the host can have no query running.
class ShaderResolve {
public:
    static bool suits(const ContextState& context, TextureFormat format, int samples);

    ShaderResolve(ContextState& context, TextureFormat format, Size size);

    /// To the framebuffer that is bound, as its first colour buffer.
    void attach(const Gl& gl) const;
    /// Into the framebuffer that is bound. As with a blit, `GL_FRAMEBUFFER_SRGB` asks for linear light.
    void resolve(ContextState& context) const;

private:
    bool is_encoded_;
    Size size_;
    GlObject texture_;
    /// The same samples, which are not decoded when read through this.
    GlObject stored_;
};

}  // namespace mural
