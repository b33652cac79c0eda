#pragma once

#include <mural/readback.hpp>

#include "gl/framebuffer.hpp"

namespace mural {

/// Whether pixels go through fenced pixel buffers.
inline bool uses_buffers(const ContextState& context, Transfer transfer) {
    const ContextInfo& info = context.info();
    const bool wanted = transfer == Transfer::automatic ? info.hardware : transfer == Transfer::buffered;
    return wanted && info.features.pixel_buffers && info.features.fences;
}

/// What to ask of `glReadPixels`, and what it then gives. OpenGL ES offers few of the layouts.
struct ReadLayout {
    GLenum format = GL_RGBA;
    GLenum type = GL_UNSIGNED_BYTE;
    PixelFormat pixels{};

    /// From pixels as they were read to those that were wanted.
    void convert(ImageView read, MutableImageView wanted) const;
};

/// Storage to resolve a multisampled framebuffer into, kept from one frame to the next.
struct ResolveBuffer {
    std::optional<Renderbuffer> storage;
    GLenum internal_format = 0;
    Size size;
};

/// Binds the pixels that a request names for reading, for a scope.
class PixelSource {
public:
    PixelSource(ContextState& current, const ReadRequest& request, ResolveBuffer* kept = nullptr);

    [[nodiscard]] Size size() const { return rect_.size(); }
    [[nodiscard]] bool is_float() const;
    [[nodiscard]] bool prefers_bgra() const;
    [[nodiscard]] ReadLayout layout_for(PixelFormat wanted) const;

    /// `destination` has its top row first. It is filled in place if its memory runs bottom-up.
    void read_into(MutableImageView destination) const;
    /// Bottom row first, with no padding.
    void read_into_buffer(GLuint buffer, const ReadLayout& layout) const;

private:
    struct Attachment {
        Size size;
        GLenum internal_format = 0;
    };

    [[nodiscard]] int attachment_parameter(GLenum name) const;
    [[nodiscard]] Attachment describe_attachment() const;
    void resolve(ContextState& current, Attachment attachment, ResolveBuffer& buffer);
    void resolve_software_window(ContextState& current, Size size, ResolveBuffer& buffer);
    void read(const ReadLayout& layout, GLuint buffer, int row_length, void* destination) const;

    const Gl& gl_;
    bool depth_;
    bool is_window_ = true;
    GLenum point_ = GL_NONE;
    Rect rect_;
    ResolveBuffer own_buffer_;
    GlObject resolved_;
    StateGuard guard_;
};

}  // namespace mural
