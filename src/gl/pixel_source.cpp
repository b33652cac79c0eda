#include "gl/pixel_source.hpp"

#include "core/fail.hpp"

#include <cstring>

namespace mural {
namespace {

GLenum type_of(Sample sample) {
    constexpr std::array<GLenum, 5> types{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, GL_HALF_FLOAT,
                                          GL_FLOAT};
    return types.at(static_cast<std::size_t>(sample));
}

GLenum format_of(PixelFormat pixels) {
    constexpr std::array<GLenum, 5> colors{GL_RED, GL_RGB, GL_BGR, GL_RGBA, GL_BGRA};
    constexpr std::array<GLenum, 5> labels{GL_RED_INTEGER, GL_RGB_INTEGER, GL_BGR_INTEGER, GL_RGBA_INTEGER,
                                           GL_BGRA_INTEGER};
    return (pixels.sample == Sample::u32 ? labels : colors).at(static_cast<std::size_t>(pixels.channels));
}

/// The buffer of the window that is being drawn to.
GLenum window_buffer(const Gl& gl) {
    if (gl.is_es()) return GL_BACK;
    const int buffer = gl.integer(GL_DRAW_BUFFER);
    if (buffer != GL_NONE && buffer != GL_FRONT_AND_BACK) return buffer;
    return gl.integer(GL_DOUBLEBUFFER) != 0 ? GL_BACK : GL_FRONT;
}

}  // namespace

void ReadLayout::convert(ImageView read, MutableImageView wanted) const {
    if (type != GL_UNSIGNED_INT || read.format == wanted.format) return convert_pixels(read, wanted);

    // OpenGL ES gives depth as a fraction of 2^32, and labels with four channels.
    for (int y = 0; y < read.size.height; ++y) {
        for (int x = 0; x < read.size.width; ++x) {
            std::uint32_t value = 0;
            std::memcpy(&value, read.pixel(x, y), sizeof value);
            const auto depth = static_cast<float>((value >> 8U) / double{0xFFFFFF});
            const void* result =
                format == GL_DEPTH_COMPONENT ? static_cast<const void*>(&depth) : read.pixel(x, y);
            std::memcpy(wanted.pixel(x, y), result, wanted.format.pixel_bytes());
        }
    }
}

PixelSource::PixelSource(ContextState& current, const ReadRequest& request, ResolveBuffer* kept)
    : gl_(current.gl()), depth_(request.buffer == Buffer::depth), guard_(gl_) {
    gl_.take_errors();
    if (gl_.BindFramebuffer != nullptr) {
        const GLuint name = request.framebuffer.value_or(gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING));
        // Binding an unknown name would make a framebuffer of it.
        if (name != 0 && gl_.IsFramebuffer(name) == GL_FALSE) {
            fail(ErrorCode::invalid_argument, "{} is not the name of a framebuffer in the current context",
                 name);
        }
        guard_.bind_framebuffer(name);
        check_complete(gl_, "the framebuffer to read");
        is_window_ = name == 0;
    }
    if (request.attachment < 0 ||
        request.attachment >= (is_window_ ? 1 : current.info().max_color_attachments)) {
        fail(ErrorCode::invalid_argument, "the framebuffer has no colour attachment {}", request.attachment);
    }
    point_ = depth_ ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + request.attachment;

    const Attachment attachment =
        is_window_ ? Attachment{current.native().current_surface_size()} : describe_attachment();
    rect_ = request.rect == Rect{} ? Rect::of(attachment.size) : request.rect;
    if (rect_.empty() || (!attachment.size.empty() && !Rect::of(attachment.size).contains(rect_))) {
        fail(ErrorCode::invalid_argument,
             "cannot read {} from a framebuffer of {}: give a rectangle inside it", rect_, attachment.size);
    }
    if (!depth_) guard_.read_buffer(is_window_ ? window_buffer(gl_) : point_);
    if (gl_.integer(GL_SAMPLE_BUFFERS) == 0) return;

    ResolveBuffer& buffer = kept != nullptr ? *kept : own_buffer_;
    if (!is_window_) {
        resolve(current, attachment, buffer);
    } else if (!depth_ && !current.info().hardware && gl_.BlitFramebuffer != nullptr) {
        resolve_software_window(current, attachment.size, buffer);
    }
}

/// A window should resolve itself when it is read, but llvmpipe hands over the first sample.
void PixelSource::resolve_software_window(ContextState& current, Size size, ResolveBuffer& buffer) {
    constexpr GLenum red_bits = 0x0D52;  // Of all but the core profile.
    constexpr GLenum alpha_bits = 0x0D55;
    const auto bits = [this](GLenum in_core, GLenum elsewhere) {
        return gl_.api == Api::core ? attachment_parameter(in_core) : gl_.integer(elsewhere);
    };
    if (bits(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, red_bits) != 8) return;
    const GLenum format = bits(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, alpha_bits) > 0 ? GL_RGBA8 : GL_RGB8;
    if (gl_.has_srgb_switch) guard_.enable(GL_FRAMEBUFFER_SRGB, false);
    resolve(current, {size, format}, buffer);
    is_window_ = false;
}

int PixelSource::attachment_parameter(GLenum name) const {
    const GLenum window_point = depth_ ? GL_DEPTH : gl_.is_es() ? GL_BACK : GL_FRONT_LEFT;
    GLint value = 0;
    gl_.GetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, is_window_ ? window_point : point_, name, &value);
    return value;
}

/// The size stays empty for a layer of an array or a face of a cube.
PixelSource::Attachment PixelSource::describe_attachment() const {
    const int kind = attachment_parameter(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (kind == GL_NONE) {
        fail(ErrorCode::invalid_argument, "the framebuffer has no {}",
             depth_ ? "depth buffer" : fmt::format("colour attachment {}", point_ - GL_COLOR_ATTACHMENT0));
    }
    const int name = attachment_parameter(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    Size size;
    GLint format = 0;
    StateGuard guard(gl_);
    if (kind == GL_RENDERBUFFER) {
        guard.bind_renderbuffer(name);
        gl_.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &size.width);
        gl_.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &size.height);
        gl_.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, &format);
    } else if (gl_.GetTexLevelParameteriv != nullptr) {
        const int level = attachment_parameter(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        const GLenum target = gl_.integer(GL_SAMPLE_BUFFERS) > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
        guard.bind_texture(name, target);
        if (gl_.take_errors() != GL_NO_ERROR) return {};
        gl_.GetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &size.width);
        gl_.GetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &size.height);
        gl_.GetTexLevelParameteriv(target, level, GL_TEXTURE_INTERNAL_FORMAT, &format);
    }
    return {size, static_cast<GLenum>(format)};
}

void PixelSource::resolve(ContextState& current, Attachment attachment, ResolveBuffer& buffer) {
    if (!buffer.storage) buffer.storage.emplace(current);
    if (buffer.size != attachment.size || buffer.internal_format != attachment.internal_format) {
        buffer.size = {};
        buffer.storage->allocate(gl_, attachment.internal_format, attachment.size, 0);
        gl_.check("making room to resolve a multisampled framebuffer");
        buffer.size = attachment.size;
        buffer.internal_format = attachment.internal_format;
    }

    const int source = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    resolved_ = GlObject(current, ObjectKind::framebuffer);
    guard_.bind_framebuffer(resolved_.name());
    guard_.enable(GL_SCISSOR_TEST, false);
    guard_.rasterize();
    if (!depth_) point_ = GL_COLOR_ATTACHMENT0;
    buffer.storage->attach(gl_, point_);
    select_color_attachments(gl_, depth_ ? 0 : 1);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, source);
    gl_.BlitFramebuffer(rect_.x, rect_.y, rect_.x_end(), rect_.y_end(), rect_.x, rect_.y, rect_.x_end(),
                        rect_.y_end(), depth_ ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, resolved_.name());
    gl_.check("resolving a multisampled framebuffer");
}

bool PixelSource::is_float() const {
    return gl_.version >= 30 && attachment_parameter(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
}

bool PixelSource::prefers_bgra() const {
    return !gl_.is_es() && gl_.version >= 41 && gl_.integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT) == GL_BGRA;
}

ReadLayout PixelSource::layout_for(PixelFormat wanted) const {
    if (depth_) {
        if (wanted.channels != Channels::gray || wanted.sample != Sample::f32) {
            fail(ErrorCode::invalid_argument, "depth is read as mural::depth_pixels");
        }
        if (!gl_.is_es()) return {GL_DEPTH_COMPONENT, GL_FLOAT, wanted};
        if (!gl_.has("GL_NV_read_depth"))
            fail(ErrorCode::unsupported, "OpenGL ES cannot read depth back without GL_NV_read_depth");
        if (!is_float()) wanted.sample = Sample::u32;
        return {GL_DEPTH_COMPONENT, type_of(wanted.sample), wanted};
    }
    if (gl_.is_es()) {
        wanted.channels = Channels::rgba;
        if (wanted.sample != Sample::u32) {
            const bool wide = attachment_parameter(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) == 16;
            wanted.sample = is_float() ? Sample::f32 : wide ? Sample::u16 : Sample::u8;
        }
    }
    return {format_of(wanted), type_of(wanted.sample), wanted};
}

void PixelSource::read_into(MutableImageView destination) const {
    if (destination.size != size()) {
        fail(ErrorCode::invalid_argument, "cannot read {} pixels into {}", size(), destination.size);
    }
    const ReadLayout layout = layout_for(destination.format);
    const MutableImageView rows = destination.flipped();
    const int pixel_bytes = rows.format.pixel_bytes();
    if (layout.pixels == rows.format && rows.stride > 0 && rows.stride % pixel_bytes == 0) {
        return read(layout, 0, static_cast<int>(rows.stride / pixel_bytes), rows.data);
    }
    Image between(size(), layout.pixels);
    read(layout, 0, 0, between.view().data);
    layout.convert(between.view(), rows);
}

void PixelSource::read_into_buffer(GLuint buffer, const ReadLayout& layout) const {
    read(layout, buffer, 0, nullptr);
}

void PixelSource::read(const ReadLayout& layout, GLuint buffer, int row_length, void* destination) const {
    StateGuard guard(gl_);
    guard.pack(buffer, row_length);
    gl_.ReadPixels(rect_.x, rect_.y, rect_.width, rect_.height, layout.format, layout.type, destination);
    if (gl_.GetError() == GL_NO_ERROR) return;
    gl_.take_errors();
    fail(ErrorCode::invalid_argument, "the driver cannot read this framebuffer's {}",
         depth_ ? "depth: it may have none"
                : "colour in that format: only an integer buffer reads as u32, and as nothing else");
}

}  // namespace mural
