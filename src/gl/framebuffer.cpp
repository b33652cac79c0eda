#include "gl/framebuffer.hpp"

#include "core/fail.hpp"

#include <numeric>

namespace mural {
namespace {

std::string_view why_incomplete(GLenum status) {
    constexpr GLenum incomplete_dimensions = 0x8CD9;  // Of the EXT extension and OpenGL ES.
    constexpr GLenum incomplete_formats = 0x8CDA;
    switch (status) {
        case GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT:
            return "an attachment is empty, or has a format that is only for sampling";
        case GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT: return "nothing is attached";
        case GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE:
            return "its attachments differ in their number of samples";
        case GL_FRAMEBUFFER_INCOMPLETE_DRAW_BUFFER:
        case GL_FRAMEBUFFER_INCOMPLETE_READ_BUFFER:
            return "a colour buffer that it draws to or reads from is not attached";
        case GL_FRAMEBUFFER_UNDEFINED: return "the context has no window or pbuffer";
        case incomplete_dimensions: return "its attachments differ in size";
        case incomplete_formats: return "its colour attachments differ in format";
        default: return "the driver does not support this combination of formats";
    }
}

}  // namespace

void check_surface_size(std::string_view what, Size size, int limit) {
    if (size.empty()) fail(ErrorCode::invalid_argument, "a {} of {} is empty", what, size);
    if (size.width > limit || size.height > limit) {
        fail(ErrorCode::too_large, "a {} of {} is past the driver's limit of {} a side", what, size, limit);
    }
}

void check_allocation(const Gl& gl, std::string_view what, std::string_view format, Size size) {
    const GLenum error = gl.take_errors();
    if (error == GL_OUT_OF_MEMORY)
        fail(ErrorCode::out_of_memory, "the driver has no memory for a {} of {}", what, size);
    if (error != GL_NO_ERROR)
        fail(ErrorCode::unsupported, "this driver has no {} of format {}", what, format);
}

void check_complete(const Gl& gl, std::string_view what) {
    if (gl.CheckFramebufferStatus == nullptr) return;
    const GLenum status = gl.CheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE) return;
    gl.take_errors();
    fail(ErrorCode::incomplete_target, "the driver cannot use {}: {}", what, why_incomplete(status));
}

std::vector<GLenum> attachment_points(const FormatTraits& traits, int color) {
    if (traits.has_stencil()) return {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    return {static_cast<GLenum>(traits.is_depth() ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + color)};
}

void select_color_attachments(const Gl& gl, int count) {
    std::vector<GLenum> buffers(std::max(count, 1), GL_NONE);
    std::iota(buffers.begin(), buffers.begin() + count, GL_COLOR_ATTACHMENT0);
    gl.DrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    gl.ReadBuffer(buffers.front());
}

int Renderbuffer::allocate(const Gl& gl, GLenum internal_format, Size size, int samples) {
    StateGuard guard(gl);
    guard.bind_renderbuffer(object_.name());
    if (samples == 0) {
        gl.RenderbufferStorage(GL_RENDERBUFFER, internal_format, size.width, size.height);
    } else {
        gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal_format, size.width, size.height);
        // With only the EXT extensions, Mesa rejects the question.
        if (gl.version >= 30 || gl.has("GL_ARB_framebuffer_object"))
            gl.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
    }
    return samples;
}

void Renderbuffer::attach(const Gl& gl, GLenum point) const {
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, object_.name());
}

LevelFramebuffer::LevelFramebuffer(ContextState& current, const TextureState& texture, int level)
    : framebuffer_(current, ObjectKind::framebuffer), guard_(current.gl()) {
    guard_.bind_framebuffer(framebuffer_.name());
    texture.attach(current.gl(), 0, level);
    select_color_attachments(current.gl(), texture.traits().is_depth() ? 0 : 1);
}

}  // namespace mural
