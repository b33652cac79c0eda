// The scene library as its users call it:
//   bench_scene frames-by-hand MODEL FOLDER FRAMES   a turntable, with glReadPixels and libpng's defaults
//   bench_scene frames MODEL FOLDER FRAMES           the same drawing, with Readback and write_image
//   bench_scene overhead MODEL FOLDER                a PNG, against drawing its tiles and discarding them

#include "common/command_line.hpp"
#include "common/graphics.hpp"
#include "libpng_writer.hpp"
#include "timing.hpp"

#include <mural/scene.hpp>

#include <fmt/format.h>

namespace {

namespace fs = std::filesystem;
namespace scene = mural::scene;

class DiscardingSink final : public mural::ImageSink {
public:
    explicit DiscardingSink(mural::Size size) : ImageSink(size) {}

private:
    void write_rows(int /*y*/, mural::ImageView /*rows*/) override {}
};

struct Studio {
    scene::Scene model;
    fs::path folder;
    mural::Context context = mural::Context::headless();
    scene::Renderer renderer{context};
};

void overhead(Studio& studio) {
    constexpr mural::Size size{8192, 8192};
    const scene::Camera camera = scene::frame(studio.model, {}, 1);
    const auto render = [&](const mural::Destination& destination) {
        return studio.renderer.render(studio.model, camera, {}, destination, {.size = size});
    };
    std::vector<double> drawing;
    const auto discard = [&] {
        DiscardingSink sink(size);
        drawing.push_back(render(sink).draw_seconds);
    };
    const std::vector<double> seconds =
        bench::race(7, {[&] { render(studio.folder / "overhead.png"); }, discard});
    fmt::print("  a PNG takes {:.2f} times as long as drawing its tiles alone (bar: 1.5)\n",
               seconds[0] / bench::median(drawing));
}

void record(Studio& studio, int frames, bool by_hand) {
    constexpr mural::Size size{1920, 1080};
    scene::Framing framing(studio.model, {}, size.aspect());
    for (int degrees = 0; degrees < 360; degrees += 8) framing.include(studio.model, degrees);
    mural::RenderTarget screen(studio.context, {.size = size});
    const mural::Pass pass(screen);

    const auto name = [&](std::uint64_t frame) { return studio.folder / fmt::format("{}.png", frame); };
    const auto save = [&](const mural::Frame& frame) { mural::write_image(name(frame.index), frame.pixels); };
    mural::Readback readback(studio.context, {.format = {mural::Channels::rgb}});
    mural::Image pixels(size, {mural::Channels::rgb});
    for (int frame = 0; frame < frames; ++frame) {
        studio.renderer.draw(studio.model, framing.camera(360.0 * frame / frames), {}, size);
        if (by_hand) {
            glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.view().data);
            bench::LibpngWriter(name(frame), size, false).write(pixels.view().flipped());
        } else {
            if (readback.full()) save(readback.collect());
            readback.submit();
        }
    }
    while (readback.pending() > 0) save(readback.collect());
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    Studio studio{scene::load(words.at(1)), words.at(2)};
    if (words[0] == "overhead") {
        overhead(studio);
    } else {
        record(studio, std::stoi(words.at(3)), words[0] == "frames-by-hand");
    }
} catch (const std::exception& error) {
    return example::report(error);
}
