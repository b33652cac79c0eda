#include "reference.hpp"

#include <mural/image_file.hpp>
#include <mural/scene/load.hpp>

#include <fmt/format.h>

#include <cmath>

namespace cli {

void check_against_reference(const std::filesystem::path& picture, const std::filesystem::path& reference,
                             double threshold) {
    // Premultiplied, as the colour of a transparent pixel does not matter.
    constexpr mural::PixelFormat compared{.alpha = mural::Alpha::premultiplied};
    const mural::Image actual(mural::scene::read_image(picture).view(), compared);
    const mural::Image expected(mural::scene::read_image(reference).view(), compared);
    const mural::Size size = actual.size();
    if (size != expected.size()) {
        throw std::runtime_error(fmt::format("'{}' has {} x {} pixels, but the reference has {} x {}",
                                             picture.string(), size.width, size.height, expected.size().width,
                                             expected.size().height));
    }

    mural::Image differences(size, {mural::Channels::rgb});
    double squares = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const std::uint8_t* one = actual.view().pixel(x, y);
            const std::uint8_t* other = expected.view().pixel(x, y);
            int most = 0;
            for (int channel = 0; channel < 4; ++channel)
                most = std::max(most, std::abs(one[channel] - other[channel]));
            squares += most * most;
            // Red on a dim copy of the reference.
            std::uint8_t* shown = differences.view().pixel(x, y);
            shown[1] = shown[2] = other[1] / 4;
            shown[0] = std::min(255, shown[1] + 8 * most);
        }
    }
    const double error = std::sqrt(squares / static_cast<double>(size.area())) / 255;
    if (error <= threshold) return;
    const std::filesystem::path shown = std::filesystem::path(picture).replace_extension(".diff.png");
    mural::write_image(shown, differences.view());
    throw std::runtime_error(
        fmt::format("'{}' differs from the reference by {:.4g}, and the threshold is {}: see '{}'",
                    picture.string(), error, threshold, shown.string()));
}

}  // namespace cli
