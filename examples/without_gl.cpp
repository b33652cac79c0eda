// The planner, the assembler and a file sink, fed by the CPU. A Vulkan or Direct3D renderer would do the
// same. It links only mural::image.

#include "common/command_line.hpp"

#include <mural/image.hpp>

#include <complex>

namespace {

/// The Mandelbrot set: black inside, and brighter the longer a point takes to escape.
void draw(const mural::Tile& tile, mural::MutableImageView pixels) {
    constexpr int most_steps = 64;
    const mural::Size whole = tile.image_size;
    for (int y = 0; y < tile.rect.height; ++y) {
        for (int x = 0; x < tile.rect.width; ++x) {
            const std::complex from_centre(tile.rect.x + x - whole.width / 2.0,
                                           tile.rect.y + y - whole.height / 2.0);
            const std::complex point = from_centre * (3.2 / whole.width) - 0.7;
            int steps = 0;
            for (std::complex z = point; steps < most_steps && std::norm(z) < 4; z = z * z + point) ++steps;
            const std::array rgb{std::min(8 * steps, 255), 4 * steps, 90};
            for (int i = 0; i < 3; ++i) pixels.pixel(x, y)[i] = steps < most_steps ? rgb[i] : 0;
        }
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {4000, 3000});
    const mural::PixelFormat format{.channels = mural::Channels::rgb};

    const std::unique_ptr<mural::ImageSink> file = mural::open_image(command.output, command.size, format);
    const mural::TilePlan plan({.size = command.size, .tile = command.tile});
    mural::Assembler assembler(plan, *file, format);
    mural::Image pixels(plan.tile_size(), format);
    for (std::int64_t i = 0; i < plan.tile_count(); ++i) {
        const mural::Tile tile = plan.tile(i);
        draw(tile, pixels.view());
        assembler.add(tile, pixels.view());
    }
    assembler.finish();
} catch (const std::exception& error) {
    return example::report(error);
}
