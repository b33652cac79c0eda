#include <mural/texture.hpp>

#include "core/fail.hpp"
#include "gl/framebuffer.hpp"
#include "gl/pixel_source.hpp"

#include <exception>

namespace mural {
namespace {

void fetch(ContextState& current, const TextureState& texture, Rect rect, int level,
           MutableImageView pixels) {
    const Gl& gl = current.gl();
    if (gl.is_es() || (gl.features.framebuffers && !texture.is_pbuffer)) {
        const LevelFramebuffer framebuffer(current, texture, level);
        const Buffer buffer = texture.traits().is_depth() ? Buffer::depth : Buffer::color;
        return PixelSource(current, {.rect = rect, .buffer = buffer}).read_into(pixels.flipped());
    }
    Image whole(texture.level_size(level), pixels.format);
    StateGuard guard(gl);
    guard.pack(0, 0);
    guard.bind_texture(texture.name);
    const FormatTraits& traits = texture.traits();
    gl.GetTexImage(GL_TEXTURE_2D, level, traits.is_depth() ? GL_DEPTH_COMPONENT : traits.format,
                   traits.is_depth() ? GL_FLOAT : traits.type, whole.view().data);
    convert_pixels(whole.view().part(rect), pixels);
}

/// A software driver would finish every draw that reads the texture before it let go of the storage.
/// Storage of another size makes it take new memory, and leave the old to those draws.
void orphan_storage(const Gl& gl, const TextureState& texture) {
    const FormatTraits& traits = texture.traits();
    const Size size = texture.options.size;
    for (const Size next : {size == Size{1, 1} ? Size{2, 2} : Size{1, 1}, size}) {
        gl.TexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(traits.internal_format), next.width, next.height,
                      0, traits.format, traits.type, nullptr);
    }
}

void send(ContextState& current, const TextureState& texture, Rect rect, int level, ImageView pixels) {
    const Gl& gl = current.gl();
    GlObject buffer;
    gl.take_errors();
    StateGuard guard(gl);
    guard.unpack(0, 0);
    guard.bind_texture(texture.name);

    const void* source = pixels.data;
    if (current.info().hardware && gl.features.pixel_buffers) {
        // A fresh buffer is never busy, and the copy out of it joins the GPU's queue.
        buffer = GlObject(current, ObjectKind::buffer);
        gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
        gl.BufferData(GL_PIXEL_UNPACK_BUFFER, pixels.stride * rect.height, pixels.data, GL_STREAM_DRAW);
        source = nullptr;
    } else if (texture.owned && texture.levels() == 1 && rect.size() == texture.options.size) {
        orphan_storage(gl, texture);
    }
    gl.TexSubImage2D(GL_TEXTURE_2D, level, rect.x, rect.y, rect.width, rect.height, texture.traits().format,
                     texture.traits().type, source);
    if (level == 0) texture.update_mipmaps(gl);
    gl.check("writing to a texture");
}

}  // namespace

TextureLock::TextureLock(std::shared_ptr<TextureState> texture, LockMode mode, Rect rect, int level)
    : texture_(std::move(texture)),
      mode_(mode),
      rect_(rect),
      level_(level),
      exceptions_(std::uncaught_exceptions()) {
    ContextState& current = texture_->current();
    const TextureUsage usage = texture_->options.usage;
    const bool reads = mode != LockMode::write_discard;
    if (reads && !usage.read) fail(ErrorCode::invalid_argument, "this texture's usage does not have `read`");
    if (mode != LockMode::read_only && !usage.write) {
        fail(ErrorCode::invalid_argument, "this texture's usage does not have `write`");
    }
    if (const Size size = texture_->level_size(level); !Rect::of(size).contains(rect)) {
        fail(ErrorCode::invalid_argument, "cannot lock {}: level {} has {} pixels", rect, level, size);
    }
    if (texture_->locked) fail(ErrorCode::in_use, "this texture is already locked");
    if (texture_->passes > 0)
        fail(ErrorCode::in_use, "this texture is being drawn into: end that pass first");

    if (texture_->staging.size() != rect.size())
        texture_->staging = Image(rect.size(), texture_->traits().pixels);
    view_ = texture_->staging.view();
    if (reads) fetch(current, *texture_, rect, level, view_);
    texture_->locked = true;
}

TextureLock::~TextureLock() {
    if (!texture_) return;
    texture_->locked = false;
    if (std::uncaught_exceptions() > exceptions_) return;
    try {
        unlock();
    } catch (const Error&) {
        // Those who need to know call unlock() themselves.
    }
}

void TextureLock::unlock() {
    if (!texture_) return;
    if (mode_ != LockMode::read_only) send(texture_->current(), *texture_, rect_, level_, view_);
    texture_->locked = false;
    texture_.reset();
}

}  // namespace mural
