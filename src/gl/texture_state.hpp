#pragma once

#include "gl/context_state.hpp"
#include "gl/texture_formats.hpp"

namespace mural {

/// What a `Texture` stands for. Locks, bindings and passes keep it alive.
struct TextureState {
    /// A new texture, or with `borrowed` the host's of that name. `owner` or one that shares with it is
    /// current.
    TextureState(ContextState& owner, const TextureOptions& options, GLuint borrowed = 0);

    std::shared_ptr<ContextState> context;
    TextureOptions options;
    GlObject owned;
    GLuint name;

    /// Its image is a pbuffer's, so it cannot be given a new one or be attached to a framebuffer.
    bool is_pbuffer = false;
    bool locked = false;
    int passes = 0;
    int bindings = 0;
    /// Kept between locks.
    Image staging;

    [[nodiscard]] const FormatTraits& traits() const { return traits_of(options.format); }
    [[nodiscard]] int levels() const;
    [[nodiscard]] Size level_size(int level) const;

    /// The current context, if it can see the texture.
    [[nodiscard]] ContextState& current() const { return context->require_sharing("this texture"); }
    /// Gives every level new storage, under the same name.
    void allocate(Size size);
    void update_mipmaps(const Gl& gl) const;
    /// Attaches a level to the framebuffer that is bound. `color` counts only for a colour format.
    void attach(const Gl& gl, int color = 0, int level = 0) const;
};

}  // namespace mural
