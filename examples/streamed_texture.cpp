// Streams frames from the CPU through a lock, as a video player would, and shows four side by side.

#include "common/command_line.hpp"

#include <mural/mural.hpp>

#include <algorithm>
#include <cmath>

namespace {

/// A ring that spreads from frame to frame.
void decode_frame(int frame, mural::MutableImageView pixels) {
    for (int y = 0; y < pixels.size.height; ++y) {
        for (int x = 0; x < pixels.size.width; ++x) {
            const double radius = std::hypot(x - pixels.size.width / 2.0, y - pixels.size.height / 2.0);
            const double from_ring = radius / pixels.size.width * 10 - (frame + 1);
            const double glow = std::exp(-8 * from_ring * from_ring);
            const std::array<double, 4> rgba{255 * glow, 30 + 150 * glow, 80, 255};
            std::ranges::copy(rgba, pixels.pixel(x, y));
        }
    }
}

}  // namespace

int main(int argc, char** argv) try {
    constexpr int frames = 4;
    const example::CommandLine command(argc, argv, {1024, 256});
    const mural::Size size{command.size.width / frames, command.size.height};
    const mural::Context context = mural::Context::headless();

    mural::Texture video(context, {.size = size, .usage = {.write = true}});
    mural::RenderTarget screen(context, {.size = command.size});
    const mural::Pass pass(screen);
    for (int frame = 0; frame < frames; ++frame) {
        {
            const mural::TextureLock lock = video.lock(mural::LockMode::write_discard);
            decode_frame(frame, lock.view());
        }
        mural::draw_texture(video, {frame * size.width, 0, size.width, size.height}, {.flip = true});
    }
    mural::screenshot(context, command.output);
} catch (const std::exception& error) {
    return example::report(error);
}
