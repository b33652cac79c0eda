#pragma once

#include <mural/context.hpp>
#include <mural/pixels.hpp>

#include <memory>

namespace mural {

class StateGuard;
struct TextureState;

enum class TextureFormat {
    rgba8,
    srgba8,  ///< Decoded to linear light when sampled, and encoded when drawn to with `GL_FRAMEBUFFER_SRGB`.
    rgba16,
    rgba16f,
    rgba32f,
    r32f,
    r32ui,
    depth24,
    depth32f,
    depth24_stencil8,
};

/// How a lock shows this format. Depth is one `float` from 0 to 1.
PixelFormat pixel_format(TextureFormat format);

/// What a texture is for, besides sampling.
struct TextureUsage {
    bool render_target = false;
    bool read = false;   ///< It can be locked for reading.
    bool write = false;  ///< It can be locked for writing.
};

enum class Mipmaps {
    none,
    automatic,  ///< Made again after each pass, and after each write to level 0.
    manual,     ///< Every level exists, for the program to fill.
};

struct TextureOptions {
    Size size{};
    TextureFormat format = TextureFormat::rgba8;
    TextureUsage usage{.read = true, .write = true};
    Mipmaps mipmaps = Mipmaps::none;
};

enum class LockMode {
    read_only,
    /// The old pixels are not fetched: write every pixel of the rectangle. It does not wait for a GPU.
    /// llvmpipe first finishes the draws that sample the texture, unless all of one without mipmaps is
    /// locked.
    write_discard,
    read_write,
};

/// A texture's pixels in memory, until the end of the scope. Row 0 is OpenGL's first row, the bottom one.
class TextureLock {
public:
    TextureLock(TextureLock&& other) noexcept = default;
    TextureLock& operator=(TextureLock&&) = delete;
    /// Unlocks, but cannot report a failure. What was written is dropped if an exception is leaving the
    /// scope.
    ~TextureLock();

    [[nodiscard]] std::uint8_t* data() const { return view().data; }
    /// Bytes from one row to the next.
    [[nodiscard]] std::ptrdiff_t pitch() const { return view().stride; }
    [[nodiscard]] MutableImageView view() const { return texture_ ? view_ : MutableImageView{}; }

    /// Sends what was written to the texture. A context that sees the texture must be current.
    void unlock();

private:
    friend class Texture;
    TextureLock(std::shared_ptr<TextureState> texture, LockMode mode, Rect rect, int level);

    std::shared_ptr<TextureState> texture_;
    LockMode mode_;
    Rect rect_;
    int level_;
    int exceptions_;
    MutableImageView view_;
};

/// Keeps a texture bound to a unit until the end of the scope, and then puts back the one before.
/// Meanwhile a pass that would draw into the texture throws `in_use`.
class TextureBinding {
public:
    TextureBinding(TextureBinding&& other) noexcept;
    TextureBinding& operator=(TextureBinding&&) = delete;
    ~TextureBinding();

    void release();

private:
    friend class Texture;
    TextureBinding(std::shared_ptr<TextureState> texture, int unit);

    std::shared_ptr<TextureState> texture_;
    std::shared_ptr<ContextState> context_;
    std::unique_ptr<StateGuard> guard_;
};

/// A 2D texture. It works in its context and in those that share with it, on one thread at a time;
/// in any other, calls throw `wrong_context` or `wrong_thread`.
class Texture {
public:
    /// Its pixels start undefined. It is clamped at the edges, and filtered where its format allows.
    /// Throws `invalid_argument` for a usage that the format rules out, `unsupported` for one that the
    /// driver does, `too_large` and `out_of_memory`.
    Texture(const Context& context, const TextureOptions& options);

    /// The host's `GL_TEXTURE_2D`, which `options` describe. mural neither deletes nor resizes it.
    static Texture borrow(const Context& context, unsigned name, const TextureOptions& options);

    Texture(Texture&&) noexcept = default;
    Texture& operator=(Texture&&) noexcept = default;
    ~Texture() = default;

    /// For `glBindTexture`.
    [[nodiscard]] unsigned name() const;
    [[nodiscard]] Size size(int level = 0) const;
    [[nodiscard]] TextureFormat format() const;
    [[nodiscard]] int levels() const;

    /// Locks `rect` of a level, or all of the level if `rect` is left out. Throws `invalid_argument` if the
    /// usage does not allow `mode`, and `in_use` during another lock or a pass into the texture.
    [[nodiscard]] TextureLock lock(LockMode mode, Rect rect = {}, int level = 0);

    /// Throws `in_use` during a pass into the texture.
    [[nodiscard]] TextureBinding bind(int unit = 0) const;

    /// For mural's own use.
    [[nodiscard]] const std::shared_ptr<TextureState>& state() const;
    explicit Texture(std::shared_ptr<TextureState> state) : state_(std::move(state)) {}

private:
    std::shared_ptr<TextureState> state_;
};

struct DrawTextureOptions {
    /// Put the texture's first row at the top, as for a picture that was uploaded top row first.
    bool flip = false;
    /// What the texture's alpha means. With `none` it covers what is there; otherwise it is blended over it.
    Alpha alpha = Alpha::none;
};

/// Draws `texture` on a rectangle of the framebuffer that is bound, inside any scissor box. The stored
/// values are shown as they are, and one channel as gray. Throws `invalid_argument` for an integer texture.
void draw_texture(const Texture& texture, Rect rect, const DrawTextureOptions& options = {});

}  // namespace mural
