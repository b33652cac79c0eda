// Renders a teapot to a mipmapped texture, and shows that on ever smaller rectangles.

#include "common/command_line.hpp"
#include "common/teapot.hpp"

#include <mural/mural.hpp>

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {1024, 512});
    const mural::Context context = mural::Context::headless();

    mural::RenderTarget picture(context, {.size = {512, 512}, .samples = 4, .mipmaps = true});
    {
        const mural::Pass pass(picture, {.color = mural::Color{0.9F, 0.9F, 0.8F}});
        example::Teapot().draw(example::Teapot::projection(picture.size()));
    }

    mural::RenderTarget screen(context, {.size = command.size});
    const mural::Pass pass(screen, {.color = mural::Color{0.2F, 0.2F, 0.2F}});
    for (int x = 0, side = command.size.height; side >= 4; x += side, side /= 2) {
        mural::draw_texture(picture.color(), {x, 0, side, side});
    }
    mural::screenshot(context, command.output);
} catch (const std::exception& error) {
    return example::report(error);
}
