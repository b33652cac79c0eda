// A picture of any size from ordinary OpenGL code, with no window: example_poster poster.png 40000x30000

#include "common/city.hpp"
#include "common/command_line.hpp"

#include <mural/mural.hpp>

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {8000, 6000});
    const mural::Context context = mural::Context::headless();

    const example::City city;
    const mural::Matrix projection = example::City::projection(command.size);
    const glm::mat4 view = example::City::view();

    mural::render_image(context, command.output, {.size = command.size, .tile = command.tile},
                        [&](const mural::Tile& tile) { city.draw(tile.crop(projection), view); });
} catch (const std::exception& error) {
    return example::report(error);
}
