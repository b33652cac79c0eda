// Records a turn around the city into a folder. Each frame is saved while the GPU draws later ones.

#include "common/city.hpp"
#include "common/command_line.hpp"

#include <mural/mural.hpp>

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {1280, 720});
    const mural::Context context = mural::Context::headless();
    std::filesystem::create_directories(command.output);

    const example::City city;
    mural::RenderTarget screen(context, {.size = command.size});

    mural::Readback readback(context);
    const auto save = [&](const mural::Frame& frame) {
        mural::write_image(command.output / ("frame" + std::to_string(frame.index) + ".png"), frame.pixels);
    };
    for (int degrees = 0; degrees < 360; degrees += 30) {
        const mural::Pass pass(screen);
        city.draw(example::City::projection(command.size), example::City::view(static_cast<float>(degrees)));

        if (readback.full()) save(readback.collect());
        readback.submit();
    }
    while (readback.pending() > 0) save(readback.collect());
} catch (const std::exception& error) {
    return example::report(error);
}
