#pragma once

#include "city.hpp"
#include "command_line.hpp"

#include <mural/mural.hpp>

#include <utility>

namespace example {

/// All that a program with a toolkit's GL widget needs for "export at any size".
class ExportingCity {
public:
    static constexpr mural::Size window_size{480, 320};

    ExportingCity(int argc, char** argv) : command_(argc, argv, window_size * 8) {}

    void ask_for_poster() { wants_poster_ = true; }

    /// For the widget's paint handler, where its context is current and its framebuffer and viewport are set.
    void paint(mural::Size size) {
        if (!city_) city_.emplace();
        const mural::Matrix projection = City::projection(size);
        const bool saves = std::exchange(wants_poster_, false);
        if (saves) save(projection, size);
        city_->draw(projection, City::view());
        if (saves) std::cout << "Saved, and drew the next frame\n" << std::flush;
    }

private:
    void save(const mural::Matrix& projection, mural::Size window) const try {
        const mural::Context context = mural::Context::adopt_current();
        mural::render_image(
            context, command_.output, {.size = command_.size, .window = window, .fit = mural::Fit::fit},
            [&](const mural::Tile& tile) { city_->draw(tile.crop(projection), City::view()); });
    } catch (const mural::Error& error) {
        report(error);  // No exception may cross a toolkit's event loop.
    }

    CommandLine command_;
    std::optional<City> city_;
    bool wants_poster_ = false;
};

}  // namespace example
