// How well a view keeps its frame rate, and what it costs while it has nothing to do.

#include "common/city.hpp"
#include "common/command_line.hpp"

#include <mural/mural.hpp>

#include <fmt/format.h>

#include <ctime>
#include <thread>

namespace {

using namespace std::chrono_literals;

mural::ViewOptions city_view(mural::Pacing pacing, std::optional<example::City>& city) {
    return {.rect = {0, 0, 640, 480},
            .pacing = pacing,
            .on_ready = [&](mural::View&) { city.emplace(); },
            .on_frame =
                [&](mural::View&, const mural::ViewFrame& frame) {
                    city->draw(example::City::projection(frame.design),
                               example::City::view(static_cast<float>(10 * frame.seconds)));
                }};
}

void frame_rate() {
    std::optional<example::City> city;
    mural::ViewOptions options = city_view(mural::Pacing::steady, city);
    // The first frames compile shaders.
    constexpr std::uint64_t first = 30;
    constexpr std::uint64_t last = first + 600;
    double start = 0;
    options.on_frame = [&, draw = options.on_frame](mural::View& view, const mural::ViewFrame& frame) {
        draw(view, frame);
        if (frame.index == first) start = frame.seconds;
        if (frame.index < last) return;
        fmt::print("a 60 fps view: {:.2f} frames a second over {} frames (bar: within 2%)\n",
                   (last - first) / (frame.seconds - start), last - first);
        view.end();
    };
    mural::View(options).wait();
}

void idle(const char* what, mural::Pacing pacing) {
    std::optional<example::City> city;
    mural::View view(city_view(pacing, city));
    std::this_thread::sleep_for(1s);
    if (pacing == mural::Pacing::steady) view.pause();
    std::this_thread::sleep_for(200ms);
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(3s);
    fmt::print("{} view: {:.2f} ms of CPU in 3 s (bar: none)\n", what,
               1e3 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}

}  // namespace

int main() try {
    frame_rate();
    idle("a paused", mural::Pacing::steady);
    idle("an on-demand", mural::Pacing::on_demand);
} catch (const std::exception& error) {
    return example::report(error);
}
