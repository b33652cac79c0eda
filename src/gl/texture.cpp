#include <mural/texture.hpp>

#include "core/fail.hpp"
#include "gl/framebuffer.hpp"
#include "gl/state_guard.hpp"
#include "gl/texture_state.hpp"

#include <bit>

namespace mural {
namespace {

bool can_filter(const Gl& gl, const FormatTraits& traits) {
    if (traits.is_integer() || traits.is_depth()) return false;
    return !gl.is_es() || traits.type != GL_FLOAT || gl.has("GL_OES_texture_float_linear");
}

void check_usage(const Gl& gl, const TextureOptions& options) {
    const FormatTraits& traits = traits_of(options.format);
    if (traits.is_depth() && options.usage.write) {
        fail(ErrorCode::invalid_argument,
             "a {} texture is written by drawing, so its usage cannot have `write`", traits.name);
    }
    if (options.mipmaps == Mipmaps::automatic && !can_filter(gl, traits)) {
        fail(ErrorCode::invalid_argument, "{} cannot be filtered, so it cannot have automatic mipmaps",
             traits.name);
    }
    if (traits.is_depth() && options.usage.read && gl.is_es() && !gl.has("GL_NV_read_depth")) {
        fail(ErrorCode::unsupported, "OpenGL ES cannot read depth back without GL_NV_read_depth");
    }
    if (options.usage.render_target && !gl.features.framebuffers) {
        fail(ErrorCode::unsupported,
             "drawing into a texture needs framebuffer objects, which this context lacks");
    }
}

void set_parameters(const Gl& gl, const TextureState& texture) {
    constexpr GLenum generate_mipmap = 0x8191;  // What OpenGL had before glGenerateMipmap.
    const bool smooth = can_filter(gl, texture.traits());
    const GLint within_level = smooth ? GL_LINEAR : GL_NEAREST;
    const GLint between_levels = smooth ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
    StateGuard guard(gl);
    guard.bind_texture(texture.name);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, within_level);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                     texture.options.mipmaps == Mipmaps::none ? within_level : between_levels);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (texture.options.mipmaps == Mipmaps::automatic && gl.GenerateMipmap == nullptr) {
        gl.TexParameteri(GL_TEXTURE_2D, generate_mipmap, GL_TRUE);
    }
}

void check_borrowed(const Gl& gl, const TextureState& texture) {
    gl.take_errors();
    Size size = texture.options.size;
    const bool exists = gl.IsTexture(texture.name) == GL_TRUE;
    StateGuard guard(gl);
    if (exists) guard.bind_texture(texture.name);
    if (!exists || gl.take_errors() != GL_NO_ERROR) {
        fail(ErrorCode::invalid_argument, "{} is not the name of a 2D texture in this context", texture.name);
    }
    if (gl.GetTexLevelParameteriv != nullptr) {
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &size.width);
        gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &size.height);
    }
    if (size.empty() || size != texture.options.size) {
        fail(ErrorCode::invalid_argument, "the texture {} has {} pixels, not {}", texture.name, size,
             texture.options.size);
    }
}

}  // namespace

PixelFormat pixel_format(TextureFormat format) {
    return traits_of(format).pixels;
}

TextureState::TextureState(ContextState& owner, const TextureOptions& options, GLuint borrowed)
    : context(owner.shared_from_this()), options(options), name(borrowed) {
    ContextState& now = owner.require_sharing("this context");
    check_usage(now.gl(), options);
    if (borrowed != 0) {
        check_borrowed(now.gl(), *this);
    } else {
        owned = GlObject(now, ObjectKind::texture);
        name = owned.name();
        set_parameters(now.gl(), *this);
        allocate(options.size);
    }
    if (options.usage.render_target) {
        const LevelFramebuffer trial(now, *this, 0);
        check_complete(now.gl(), fmt::format("a texture of format {}", traits().name));
    }
}

int TextureState::levels() const {
    const auto longest = static_cast<unsigned>(std::max(options.size.width, options.size.height));
    return options.mipmaps == Mipmaps::none ? 1 : static_cast<int>(std::bit_width(longest));
}

Size TextureState::level_size(int level) const {
    if (level < 0 || level >= levels()) {
        fail(ErrorCode::invalid_argument, "this texture has levels 0 to {}, and no level {}", levels() - 1,
             level);
    }
    return {std::max(1, options.size.width >> level), std::max(1, options.size.height >> level)};
}

void TextureState::allocate(Size size) {
    const Gl& gl = current().gl();
    check_surface_size("texture", size, context->info().max_texture_size);
    options.size = size;

    gl.take_errors();
    StateGuard guard(gl);
    guard.unpack(0, 0);
    guard.bind_texture(name);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, levels() - 1);
    for (int level = 0; level < levels(); ++level) {
        const Size part = level_size(level);
        gl.TexImage2D(GL_TEXTURE_2D, level, static_cast<GLint>(traits().internal_format), part.width,
                      part.height, 0, traits().format, traits().type, nullptr);
    }
    check_allocation(gl, "texture", traits().name, size);
}

void TextureState::update_mipmaps(const Gl& gl) const {
    if (options.mipmaps != Mipmaps::automatic || gl.GenerateMipmap == nullptr) return;
    StateGuard guard(gl);
    guard.bind_texture(name);
    gl.GenerateMipmap(GL_TEXTURE_2D);
}

void TextureState::attach(const Gl& gl, int color, int level) const {
    for (const GLenum point : attachment_points(traits(), color)) {
        gl.FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, name, level);
    }
}

Texture::Texture(const Context& context, const TextureOptions& options)
    : state_(std::make_shared<TextureState>(*context.state(), options)) {}

Texture Texture::borrow(const Context& context, unsigned name, const TextureOptions& options) {
    if (name == 0) fail(ErrorCode::invalid_argument, "0 is not the name of a texture");
    return Texture(std::make_shared<TextureState>(*context.state(), options, name));
}

const std::shared_ptr<TextureState>& Texture::state() const {
    if (!state_) fail(ErrorCode::stale_object, "this Texture has been moved from");
    return state_;
}

unsigned Texture::name() const {
    return state()->name;
}

Size Texture::size(int level) const {
    return state()->level_size(level);
}

TextureFormat Texture::format() const {
    return state()->options.format;
}

int Texture::levels() const {
    return state()->levels();
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the texture that the handle stands for.
TextureLock Texture::lock(LockMode mode, Rect rect, int level) {
    return {state(), mode, rect == Rect{} ? Rect::of(size(level)) : rect, level};
}

TextureBinding Texture::bind(int unit) const {
    return {state(), unit};
}

TextureBinding::TextureBinding(std::shared_ptr<TextureState> texture, int unit)
    : texture_(std::move(texture)), context_(texture_->current().shared_from_this()) {
    const Gl& gl = context_->gl();
    if (texture_->passes > 0)
        fail(ErrorCode::in_use, "this texture is being drawn into: end that pass first");
    if (unit < 0 || unit >= gl.integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)) {
        fail(ErrorCode::invalid_argument, "the driver has no texture unit {}", unit);
    }
    const int active = gl.integer(GL_ACTIVE_TEXTURE);
    guard_ = std::make_unique<StateGuard>(gl);
    guard_->bind_for_sampling(unit, texture_->name);
    gl.ActiveTexture(active);
    ++texture_->bindings;
}

TextureBinding::TextureBinding(TextureBinding&& other) noexcept = default;

TextureBinding::~TextureBinding() {
    release();
}

void TextureBinding::release() {
    if (!guard_) return;
    if (context_->is_current()) {
        const int active = context_->gl().integer(GL_ACTIVE_TEXTURE);
        guard_.reset();
        context_->gl().ActiveTexture(active);
    } else {
        guard_->abandon();
        guard_.reset();
    }
    --texture_->bindings;
}

}  // namespace mural
