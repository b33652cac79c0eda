#include "view/canvas.hpp"

#include "gl/context_state.hpp"
#include "gl/export/layout.hpp"
#include "gl/state_guard.hpp"

namespace mural {
namespace {

/// `shown` is the design's place in the framebuffer that is bound, which has the size `target`.
void draw_between_bars(const Gl& gl, Size target, Rect shown, const ViewFrame& frame, const DrawFrame& draw) {
    if (shown.contains(Rect::of(target))) return draw(frame);

    StateGuard guard(gl);
    guard.enable(GL_SCISSOR_TEST, false);
    {
        StateGuard clearing(gl);
        clearing.clear_values({}, 1, 0);
        clearing.write_all_colors(1);
        gl.Clear(GL_COLOR_BUFFER_BIT);
    }
    const Rect inside = shown.intersected(Rect::of(target));
    guard.keep_scissor();
    gl.Scissor(inside.x, inside.y, inside.width, inside.height);
    gl.Enable(GL_SCISSOR_TEST);
    draw(frame);
}

}  // namespace

void draw_window(const Context& context, const Resolution& resolution, ViewFrame frame,
                 const DrawFrame& draw) {
    const Gl& gl = context.state()->gl();
    const Rect viewport = resolution.viewport;
    if (gl.BindFramebuffer != nullptr) gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl.Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
    frame.design = resolution.design;
    frame.viewport = viewport;
    frame.tile = {resolution.pixels, Rect::of(resolution.pixels), Rect::of(resolution.pixels)};
    frame.tile.view_scale = {static_cast<double>(viewport.width) / resolution.pixels.width,
                             static_cast<double>(viewport.height) / resolution.pixels.height};
    frame.tile.cropped_by_viewport = true;
    draw_between_bars(gl, resolution.pixels, viewport, frame, draw);
}

RenderReport draw_enlarged(const Context& context, const Resolution& resolution, ViewFrame frame,
                           const DrawFrame& draw, const Destination& destination, double scale,
                           RenderOptions options) {
    options.size = magnified(resolution.pixels, scale);
    options.magnification = 0;
    options.window = resolution.viewport.size();
    options.fit = Rect::of(resolution.pixels).contains(resolution.viewport) ? Fit::fit : Fit::fill;
    if (options.samples == 0) options.samples = context.info().format.samples;

    frame.design = resolution.design;
    return render_image(context, destination, options, [&](const Tile& tile) {
        const Rect shown = shifted_viewport(tile);
        frame.tile = tile;
        frame.viewport = tile.cropped_by_viewport ? shown : Rect::of(tile.rect.size());
        draw_between_bars(context.state()->gl(), tile.rect.size(), shown, frame, draw);
    });
}

}  // namespace mural
