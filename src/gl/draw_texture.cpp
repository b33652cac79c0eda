#include <mural/texture.hpp>

#include "core/fail.hpp"
#include "embedded/draw_texture_glsl.hpp"
#include "gl/program.hpp"
#include "gl/texture_state.hpp"

namespace mural {
namespace {

struct DrawTextureProgram : ScreenProgram {
    explicit DrawTextureProgram(ContextState& context)
        : ScreenProgram(context, embedded::draw_texture_glsl) {}
};

}  // namespace

void draw_texture(const Texture& texture, Rect rect, const DrawTextureOptions& options) {
    const TextureState& state = *texture.state();
    ContextState& context = state.current();
    const Size limit = context.info().max_viewport;
    if (state.traits().is_integer())
        fail(ErrorCode::invalid_argument, "an integer texture has no colours to draw");
    if (state.passes > 0) fail(ErrorCode::in_use, "this texture is being drawn into: end that pass first");
    if (rect.width > limit.width || rect.height > limit.height) {
        fail(ErrorCode::too_large, "a rectangle of {} is past the driver's viewport limit of {}", rect.size(),
             limit);
    }
    if (rect.empty()) return;

    const ScreenProgram& program = context.cached<DrawTextureProgram>();
    const bool gray = state.traits().pixels.channels == Channels::gray;
    const bool opaque = gray || options.alpha == Alpha::none;
    StateGuard guard(context.gl());
    guard.draw_plainly();
    guard.write_all_colors(1);
    if (!opaque) guard.blend_over(options.alpha == Alpha::straight ? GL_SRC_ALPHA : GL_ONE);
    guard.viewport(rect);
    guard.bind_for_sampling(0, state.name);
    guard.use_program(program.name());
    program.set("flip", options.flip);
    program.set("gray", gray);
    program.set("opaque", opaque);
    program.set("decoded", state.options.format == TextureFormat::srgba8);
    program.draw(context);
}

}  // namespace mural
