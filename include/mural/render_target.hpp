#pragma once

#include <mural/texture.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace mural {

class RenderTarget;
class TargetState;

enum class DepthBuffer {
    none,
    buffer,   ///< For depth testing only.
    texture,  ///< Also for sampling and locking.
};

enum class TargetKind {
    automatic,    ///< A framebuffer object, or a pbuffer where the context has none.
    framebuffer,  ///< A framebuffer object. It works only in the context that made it.
    /// A pbuffer with a shared context of its own, which a pass makes current. That context has its
    /// own state and vertex arrays. It has one RGBA8 colour buffer, and its depth is no texture.
    pbuffer,
};

struct TargetOptions {
    Size size{};
    /// One texture for each fragment shader output. With none, the target has only depth.
    std::vector<TextureFormat> colors{TextureFormat::rgba8};
    DepthBuffer depth = DepthBuffer::buffer;
    TextureFormat depth_format = TextureFormat::depth24_stencil8;
    /// Use this target's depth and stencil, instead of the two fields above. Size and samples must match.
    const RenderTarget* share_depth = nullptr;
    /// The driver's nearest count is taken. The textures get the resolved picture when a pass ends.
    int samples = 0;
    /// Make the colour textures' mipmaps when a pass ends.
    bool mipmaps = false;
    TargetKind kind = TargetKind::automatic;
};

/// Something to draw into, whose picture is then a texture. Its context must be current for every call.
class RenderTarget {
public:
    /// Throws `invalid_argument`, `too_large`, `unsupported`, `incomplete_target` and `out_of_memory`.
    RenderTarget(const Context& context, const TargetOptions& options);
    /// Draws into `color`, whose usage has `render_target`. It decides the size, format and mipmaps.
    RenderTarget(const Context& context, Texture color, const TargetOptions& options = {});

    RenderTarget(RenderTarget&&) noexcept = default;
    RenderTarget& operator=(RenderTarget&&) noexcept = default;
    ~RenderTarget() = default;

    [[nodiscard]] Size size() const;
    /// 0 without multisampling.
    [[nodiscard]] int samples() const;
    [[nodiscard]] TargetKind kind() const;
    /// The framebuffer that holds the picture after a pass, for a `ReadRequest`. A pbuffer has none and
    /// throws `unsupported`: read it inside the pass, or lock its texture.
    [[nodiscard]] unsigned framebuffer() const;

    /// Each can be sampled, and locked for reading. Both throw `invalid_argument` if there is no such
    /// texture.
    [[nodiscard]] Texture& color(int index = 0) const;
    [[nodiscard]] Texture& depth() const;

    /// Drops the picture and keeps the textures' names. A shared depth buffer is resized too, so resize
    /// every target that uses it. Throws `in_use` during a pass, a lock or a binding, and as the constructor
    /// does.
    void resize(Size size);

    /// For mural's own use.
    [[nodiscard]] const std::shared_ptr<TargetState>& state() const;

private:
    std::shared_ptr<TargetState> state_;
};

/// What a pass clears first. An empty field keeps what is there. Integer attachments clear to 0.
struct Clear {
    std::optional<Color> color = Color{};
    std::optional<float> depth = 1.0F;
    std::optional<int> stencil = 0;
};

inline constexpr Clear clear_nothing{std::nullopt, std::nullopt, std::nullopt};

/// Directs drawing into a target until the end of the scope, with a viewport that covers it and no scissor
/// test. Then it restores the framebuffer, viewport, scissor and clear values. Passes nest.
class Pass {
public:
    /// Throws `in_use` while one of the target's textures is locked or bound with `Texture::bind`.
    explicit Pass(RenderTarget& target, const Clear& clear = {});
    ~Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    /// The framebuffer being drawn into, for code that binds others on the way.
    [[nodiscard]] unsigned framebuffer() const;

private:
    struct Open;
    std::unique_ptr<Open> open_;
};

}  // namespace mural
