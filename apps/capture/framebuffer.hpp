#pragma once

#include "context.hpp"
#include "scope.hpp"

#include <optional>

namespace capture {

/// Names a texture, a renderbuffer, or one of a window's buffers.
struct ImageId {
    const Group* group = nullptr;
    /// `GL_TEXTURE` or `GL_RENDERBUFFER`. For a window, `GL_COLOR` or `GL_DEPTH`.
    GLenum kind = GL_NONE;
    std::uintptr_t name = 0;

    /// In the current context.
    static ImageId of(GLenum kind, std::uintptr_t name) { return {current_context->group.get(), kind, name}; }
    static ImageId window() { return of(GL_COLOR, current_context->surface); }

    [[nodiscard]] bool is_window() const { return kind == GL_COLOR || kind == GL_DEPTH; }
    friend auto operator<=>(const ImageId&, const ImageId&) = default;
};

struct Format {
    GLenum name = GL_NONE;
    int pixel_bytes = 0;
    /// As `glClear` takes them.
    GLbitfield buffers = 0;
    /// The type in which RGBA pixels come back unharmed, if there is one.
    GLenum transfer = GL_NONE;
};

/// One image of a framebuffer.
struct Attachment {
    ImageId id;
    /// Where it goes in a framebuffer object.
    GLenum point = GL_NONE;
    /// The kind of texture that its twins are. `GL_NONE` if it can have none: a layer, a face or a smaller
    /// level.
    GLenum target = GL_NONE;
    Size size;
    Format format;
    /// Of each twin.
    int samples = 0;
    int levels = 1;

    [[nodiscard]] bool is_color() const { return format.buffers == GL_COLOR_BUFFER_BIT; }
    [[nodiscard]] bool can_have_twins() const {
        return target != GL_NONE && format.name != GL_NONE && !size.empty();
    }
};

struct Framebuffer {
    std::vector<Attachment> attachments;
    /// The draw buffers, or the read buffer, as a framebuffer object would name them.
    std::vector<GLenum> buffers;

    [[nodiscard]] Size size() const;
    [[nodiscard]] bool can_have_twins() const;
};

/// Those of `buffers` that are drawn to, or read from, in the framebuffer that is bound to `binding`.
Framebuffer describe_framebuffer(GLenum binding, GLbitfield buffers, Size window);

/// Empty for a texture that has more than two dimensions or cannot be drawn into.
std::optional<Attachment> describe_texture(GLuint name);

/// Of the texture that the active unit has for this target.
Size texture_size(GLenum target, int level = 0);

/// Binds a framebuffer that reads the image itself, rather than a twin.
void read_original(Scope& scope, const Attachment& image, int level = 0);

inline bool is_front(GLenum buffer) {
    return buffer == GL_FRONT || buffer == GL_FRONT_LEFT || buffer == GL_FRONT_AND_BACK;
}

inline constexpr GLbitfield depth_and_stencil = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
inline constexpr GLbitfield all_buffers = GL_COLOR_BUFFER_BIT | depth_and_stencil;

}  // namespace capture
