#include "gl/export/painter.hpp"

#include "core/fail.hpp"
#include "gl/context_state.hpp"
#include "gl/export/layout.hpp"
#include "gl/state_guard.hpp"
#include "gl/target_state.hpp"

namespace mural {
namespace {

/// Whether `GL_FRAMEBUFFER_SRGB` takes effect where the host usually draws.
bool host_encodes(const ContextState& context) {
    const Gl& gl = context.gl();
    if (gl.version < 30) return false;
    if (context.role() == ContextState::Role::headless) return !gl.is_es();

    const bool window = gl.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
    // NVIDIA's windows call themselves linear, yet encode.
    if (window && !gl.is_es() && context.info().vendor.starts_with("NVIDIA")) return true;
    const GLenum point = !window ? GL_COLOR_ATTACHMENT0 : gl.is_es() ? GL_BACK : GL_FRONT_LEFT;
    GLint encoding = gl.is_es() ? GL_LINEAR : GL_SRGB;  // For a host that has no colour buffer to ask.
    gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point,
                                           GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, &encoding);
    gl.take_errors();
    return encoding == GL_SRGB;
}

}  // namespace

TextureFormat color_format_for(const Context& context, Sample sample) {
    switch (sample) {
        case Sample::u8: return host_encodes(*context.state()) ? TextureFormat::srgba8 : TextureFormat::rgba8;
        case Sample::u16: return TextureFormat::rgba16;
        case Sample::f16: return TextureFormat::rgba16f;
        default: return TextureFormat::rgba32f;
    }
}

Painter::Painter(const Context& context, TargetOptions target, const DrawTile& draw,
                 const RenderOptions& options, RenderReport& report)
    : context_(context), target_options_(std::move(target)), draw_(draw), options_(options), report_(report) {
    // A pbuffer's context would not see the callback's vertex arrays and state.
    target_options_.kind = TargetKind::framebuffer;
}

RenderTarget& Painter::paint(Tile tile) {
    if (!target_ || target_->size() != tile.rect.size()) {
        target_.reset();
        target_options_.size = tile.rect.size();
        target_ = std::make_unique<RenderTarget>(context_, target_options_);
        target_->state()->allow_shader_resolve();
        const Pass first_clear(*target_, {.color = transparent});
    }
    while (attempt(tile) == Drawn::again) {
        if (++tile.attempt == options_.max_attempts) {
            ++report_.unsettled_tiles;
            break;
        }
    }
    return *target_;
}

Drawn Painter::attempt(Tile& tile) {
    const Gl& gl = context_.state()->gl();
    gl.take_errors();
    StateGuard during_resolve(gl);
    const Pass pass(*target_, clear_nothing);
    tile.framebuffer = pass.framebuffer();
    const Rect viewport = shifted_viewport(tile);
    if (tile.cropped_by_viewport) gl.Viewport(viewport.x, viewport.y, viewport.width, viewport.height);

    const Drawn drawn = draw_(tile);

    context_.state()->require_current("the export's target");
    gl.check(fmt::format("the draw callback drew the tile {}", tile.rect));
    if (tile.cropped_by_viewport) {
        std::array<GLint, 4> now{};
        gl.GetIntegerv(GL_VIEWPORT, now.data());
        if (Rect{now[0], now[1], now[2], now[3]} != viewport) {
            fail(ErrorCode::invalid_argument,
                 "the draw callback changed the viewport, so every tile would show the whole picture: "
                 "leave it alone, or use CropMethod::projection");
        }
    }
    // Coverage must scale the stored colour as it scales alpha, or outlines get a pale fringe.
    if (options_.alpha != Alpha::none && gl.has_srgb_switch)
        during_resolve.enable(GL_FRAMEBUFFER_SRGB, false);
    return drawn;
}

}  // namespace mural
