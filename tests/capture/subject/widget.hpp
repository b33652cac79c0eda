#pragma once

#include "stage.hpp"

#include <mural/image_file.hpp>

#include <optional>

namespace subject {

/// What a toolkit's widget shows: one star that stands still, so that the widget is drawn only when it must
/// be.
class Widget {
public:
    Widget(int argc, char** argv) : options_(argc, argv) {}

    [[nodiscard]] mural::Size size() const { return usual_size * options_.number("zoom", 1); }

    /// False once the picture has been saved, and the program should end.
    bool paint() {
        if (!star_) star_.emplace();
        clear();
        star_->draw(1);
        if (options_.text("save").empty()) return true;
        mural::write_image(options_.text("save"), read_frame(size()).view().flipped());
        return false;
    }

private:
    Options options_;
    std::optional<Star> star_;
};

}  // namespace subject
