#include "framebuffer.hpp"

#include <bit>

namespace capture {
namespace {

/// Programs leave many formats to the driver, and a window has no format's name at all. So a twin's format is
/// found from the bits that the image really has.
struct ColorFormat {
    GLenum type;
    int bits;  ///< Of red.
    /// For one to four channels.
    std::array<GLenum, 4> names;
};

constexpr std::array<ColorFormat, 16> color_formats{{
    {GL_UNSIGNED_NORMALIZED, 8, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}},
    {GL_UNSIGNED_NORMALIZED, 16, {GL_R16, GL_RG16, GL_RGB16, GL_RGBA16}},
    {GL_UNSIGNED_NORMALIZED, 10, {0, 0, GL_RGB10_A2, GL_RGB10_A2}},
    {GL_UNSIGNED_NORMALIZED, 5, {0, 0, GL_RGB565, GL_RGB5_A1}},
    {GL_UNSIGNED_NORMALIZED, 4, {0, 0, GL_RGB565, GL_RGBA4}},
    {GL_SIGNED_NORMALIZED, 8, {GL_R8_SNORM, GL_RG8_SNORM, GL_RGB8_SNORM, GL_RGBA8_SNORM}},
    {GL_SIGNED_NORMALIZED, 16, {GL_R16_SNORM, GL_RG16_SNORM, GL_RGB16_SNORM, GL_RGBA16_SNORM}},
    {GL_FLOAT, 11, {0, 0, GL_R11F_G11F_B10F, 0}},
    {GL_FLOAT, 16, {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F}},
    {GL_FLOAT, 32, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}},
    {GL_UNSIGNED_INT, 8, {GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI}},
    {GL_UNSIGNED_INT, 16, {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI}},
    {GL_UNSIGNED_INT, 32, {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}},
    {GL_INT, 8, {GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I}},
    {GL_INT, 16, {GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I}},
    {GL_INT, 32, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}},
}};

/// One attachment point of a bound framebuffer.
struct Point {
    GLenum binding;
    GLenum name;

    [[nodiscard]] GLint get(GLenum property) const {
        return ask(gl().GetFramebufferAttachmentParameteriv, binding, name, property);
    }
    [[nodiscard]] GLenum kind() const { return get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE); }
    [[nodiscard]] GLenum type() const { return get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE); }
};

Format color_format(Point point) {
    const int bits = point.get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    if (bits == 0) return {.buffers = GL_COLOR_BUFFER_BIT};
    int channels = 0;
    int all_bits = 0;
    for (GLenum size = GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE; size <= GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE;
         ++size) {
        channels += point.get(size) > 0 ? 1 : 0;
        all_bits += point.get(size);
    }
    const GLenum type = point.type();
    Format format{GL_NONE, static_cast<int>(std::bit_ceil((all_bits + 7U) / 8)), GL_COLOR_BUFFER_BIT};
    for (const ColorFormat& known : color_formats) {
        if (known.type == type && known.bits == bits) format.name = known.names.at(channels - 1);
    }
    if (type == GL_UNSIGNED_NORMALIZED && bits == 8) {
        format.transfer = GL_UNSIGNED_BYTE;
    } else if (type == GL_FLOAT || (!gl().es && type != GL_INT && type != GL_UNSIGNED_INT)) {
        format.transfer = GL_FLOAT;
    }

    // NVIDIA calls a window linear although it encodes when asked to.
    const bool encodes = point.kind() == GL_FRAMEBUFFER_DEFAULT && point.binding == GL_DRAW_FRAMEBUFFER &&
                         gl().has_extension("EXT_framebuffer_sRGB") &&
                         gl().integer(GL_FRAMEBUFFER_SRGB_CAPABLE_EXT) != 0;
    if (bits == 8 && (encodes || point.get(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB))
        format.name = channels == 4 || gl().es ? GL_SRGB8_ALPHA8 : GL_SRGB8;
    return format;
}

Format depth_format(int bits, bool is_float, bool has_stencil) {
    if (bits == 0) return {GL_STENCIL_INDEX8, 1, GL_STENCIL_BUFFER_BIT};
    if (has_stencil && is_float) return {GL_DEPTH32F_STENCIL8, 8, depth_and_stencil};
    if (has_stencil) return {GL_DEPTH24_STENCIL8, 4, depth_and_stencil};
    if (is_float) return {GL_DEPTH_COMPONENT32F, 4, GL_DEPTH_BUFFER_BIT};
    if (bits <= 16) return {GL_DEPTH_COMPONENT16, 2, GL_DEPTH_BUFFER_BIT};
    return {bits == 24 || gl().es ? GLenum{GL_DEPTH_COMPONENT24} : GL_DEPTH_COMPONENT32, 4,
            GL_DEPTH_BUFFER_BIT};
}

/// Binds a texture to the target that it has, if twins can have that too. Before OpenGL 4.5 the only way to
/// learn a texture's target is to try.
GLenum bind_flat_texture(Scope& scope, GLuint name) {
    for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_RECTANGLE}) {
        if (target == GL_TEXTURE_RECTANGLE && gl().es) break;
        scope.bind_texture(target, name);
        if (bound_texture(target) == name) return target;
    }
    return GL_NONE;
}

void measure_texture(Attachment& image) {
    Scope scope;
    image.target = bind_flat_texture(scope, image.id.name);
    if (image.target == GL_NONE) return;
    image.size = texture_size(image.target);
    image.samples = ask(gl().GetTexLevelParameteriv, image.target, 0, GL_TEXTURE_SAMPLES);
    const int most_levels = std::bit_width(unsigned(std::max(image.size.width, image.size.height)));
    while (image.target == GL_TEXTURE_2D && image.levels < most_levels &&
           !texture_size(image.target, image.levels).empty())
        ++image.levels;
}

void measure_renderbuffer(Attachment& image) {
    const GLuint before = gl().integer(GL_RENDERBUFFER_BINDING);
    gl().BindRenderbuffer(GL_RENDERBUFFER, image.id.name);
    image.size = {ask(gl().GetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH),
                  ask(gl().GetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT)};
    image.target = GL_TEXTURE_2D;
    gl().BindRenderbuffer(GL_RENDERBUFFER, before);
}

void add_object(Framebuffer& framebuffer, Point point) {
    if (point.kind() == GL_NONE) return;
    Attachment image;
    image.id = ImageId::of(point.kind(), point.get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    image.point = point.name;
    if (!framebuffer.attachments.empty() && point.name == GL_STENCIL_ATTACHMENT &&
        framebuffer.attachments.back().id == image.id) {
        framebuffer.attachments.back().point = GL_DEPTH_STENCIL_ATTACHMENT;
        return;
    }

    if (point.name == GL_DEPTH_ATTACHMENT || point.name == GL_STENCIL_ATTACHMENT) {
        image.format = depth_format(point.get(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), point.type() == GL_FLOAT,
                                    point.get(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0);
    } else {
        image.format = color_format(point);
    }
    if (image.id.kind == GL_RENDERBUFFER) {
        measure_renderbuffer(image);
    } else if (point.get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) == 0) {
        measure_texture(image);
    }
    framebuffer.attachments.push_back(image);
}

/// A renderbuffer's twins need no samples, unless they go beside those of a texture that shaders read by
/// sample.
void match_samples(Framebuffer& framebuffer) {
    int samples = 0;
    for (const Attachment& image : framebuffer.attachments) samples = std::max(samples, image.samples);
    for (Attachment& image : framebuffer.attachments) {
        if (samples == 0 || image.id.kind != GL_RENDERBUFFER) continue;
        image.samples = samples;
        image.target = GL_TEXTURE_2D_MULTISAMPLE;
    }
}

GLenum window_color_point(GLenum binding) {
    if (gl().es) return GL_BACK;
    return Point{binding, GL_BACK_LEFT}.kind() != GL_NONE ? GL_BACK_LEFT : GL_FRONT_LEFT;
}

Framebuffer describe_window(GLenum binding, GLbitfield buffers, Size size) {
    Framebuffer window;
    if (size.empty()) return window;
    const GLenum buffer = gl().integer(binding == GL_READ_FRAMEBUFFER ? GL_READ_BUFFER : GL_DRAW_BUFFER0);
    // Of a stereo pair, the left eye is taken.
    const bool is_shown = buffer != GL_NONE && buffer != GL_RIGHT && buffer != GL_BACK_RIGHT &&
                          buffer != GL_FRONT_RIGHT && (buffer < GL_AUX0 || buffer > GL_AUX3);
    if (buffer != GL_NONE && !is_shown) return window;
    if (binding == GL_DRAW_FRAMEBUFFER && is_shown) current_context->draws_to_front = is_front(buffer);
    if ((buffers & GL_COLOR_BUFFER_BIT) != 0 && is_shown) {
        window.buffers = {GL_COLOR_ATTACHMENT0};
        window.attachments.push_back({ImageId::window(), GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, size,
                                      color_format({binding, window_color_point(binding)})});
    }
    if ((buffers & depth_and_stencil) == 0) return window;

    const auto bits = [&](GLenum name, GLenum property) {
        const Point point{binding, name};
        return point.kind() == GL_NONE ? 0 : point.get(property);
    };
    const int depth = bits(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    const bool stencil = bits(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (depth == 0 && !stencil) return window;
    const GLenum point = depth == 0 ? GL_STENCIL_ATTACHMENT
                         : stencil  ? GL_DEPTH_STENCIL_ATTACHMENT
                                    : GL_DEPTH_ATTACHMENT;
    const bool is_float = depth > 0 && Point{binding, GL_DEPTH}.type() == GL_FLOAT;
    window.attachments.push_back({ImageId::of(GL_DEPTH, current_context->surface), point, GL_TEXTURE_2D, size,
                                  depth_format(depth, is_float, stencil)});
    return window;
}

}  // namespace

Size Framebuffer::size() const {
    Rect common = Rect::of(attachments.at(0).size);
    for (const Attachment& image : attachments) common = common.intersected(Rect::of(image.size));
    return common.size();
}

bool Framebuffer::can_have_twins() const {
    return !attachments.empty() && std::ranges::all_of(attachments, &Attachment::can_have_twins);
}

Framebuffer describe_framebuffer(GLenum binding, GLbitfield buffers, Size window) {
    const bool reads = binding == GL_READ_FRAMEBUFFER;
    if (gl().integer(reads ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING) == 0)
        return describe_window(binding, buffers, window);

    Framebuffer framebuffer;
    if (gl().CheckFramebufferStatus(binding) != GL_FRAMEBUFFER_COMPLETE) return framebuffer;
    const int count = (buffers & GL_COLOR_BUFFER_BIT) == 0 ? 0
                      : reads                              ? 1
                                                           : gl().integer(GL_MAX_DRAW_BUFFERS);
    for (int i = 0; i < count; ++i) {
        const GLenum buffer = gl().integer(reads ? GL_READ_BUFFER : GL_DRAW_BUFFER0 + i);
        framebuffer.buffers.push_back(buffer);
        if (buffer != GL_NONE) add_object(framebuffer, {binding, buffer});
    }
    if ((buffers & depth_and_stencil) != 0) {
        add_object(framebuffer, {binding, GL_DEPTH_ATTACHMENT});
        add_object(framebuffer, {binding, GL_STENCIL_ATTACHMENT});
    }
    match_samples(framebuffer);
    return framebuffer;
}

std::optional<Attachment> describe_texture(GLuint name) {
    Scope scope;
    const GLenum target = bind_flat_texture(scope, name);
    if (target == GL_NONE) return std::nullopt;
    const bool is_depth = ask(gl().GetTexLevelParameteriv, target, 0, GL_TEXTURE_DEPTH_SIZE) > 0;
    const bool has_stencil = ask(gl().GetTexLevelParameteriv, target, 0, GL_TEXTURE_STENCIL_SIZE) > 0;
    const GLenum point = has_stencil ? GL_DEPTH_STENCIL_ATTACHMENT
                         : is_depth  ? GL_DEPTH_ATTACHMENT
                                     : GL_COLOR_ATTACHMENT0;
    scope.create_framebuffer(GL_READ_FRAMEBUFFER);
    gl().FramebufferTexture2D(GL_READ_FRAMEBUFFER, point, target, name, 0);
    if (is_depth) gl().ReadBuffer(GL_NONE);
    const Framebuffer framebuffer = describe_framebuffer(GL_READ_FRAMEBUFFER, all_buffers, {});
    return framebuffer.can_have_twins() ? std::optional(framebuffer.attachments[0]) : std::nullopt;
}

Size texture_size(GLenum target, int level) {
    if (target == GL_TEXTURE_CUBE_MAP) target = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return {ask(gl().GetTexLevelParameteriv, target, level, GL_TEXTURE_WIDTH),
            ask(gl().GetTexLevelParameteriv, target, level, GL_TEXTURE_HEIGHT)};
}

void read_original(Scope& scope, const Attachment& image, int level) {
    if (image.id.is_window()) {
        scope.bind_framebuffer(GL_READ_FRAMEBUFFER, 0);
        if (image.is_color())
            scope.read_from(current_context->draws_to_front ? GL_FRONT_LEFT
                                                            : window_color_point(GL_READ_FRAMEBUFFER));
        return;
    }
    scope.create_framebuffer(GL_READ_FRAMEBUFFER);
    if (image.id.kind == GL_RENDERBUFFER) {
        gl().FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, image.point, GL_RENDERBUFFER, image.id.name);
    } else {
        gl().FramebufferTexture2D(GL_READ_FRAMEBUFFER, image.point, image.target, image.id.name, level);
    }
    gl().ReadBuffer(image.is_color() ? image.point : GL_NONE);
}

}  // namespace capture
