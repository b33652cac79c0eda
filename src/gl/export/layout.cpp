#include "gl/export/layout.hpp"

#include "core/fail.hpp"

#include <cmath>

namespace mural {
namespace {

constexpr int largest_supersample = 16;

void check_range(std::string_view name, int value, int lowest, int highest) {
    if (value < lowest || value > highest) {
        fail(ErrorCode::invalid_argument, "{} must be between {} and {}, not {}", name, lowest, highest,
             value);
    }
}

Size picture_size(const RenderOptions& options) {
    if (options.window != Size{} && options.window.empty()) {
        fail(ErrorCode::invalid_argument, "a window of {} is empty", options.window);
    }
    if (options.magnification == 0) {
        check_image_size(options.size);
        return options.size;
    }
    if (options.size != Size{}) fail(ErrorCode::invalid_argument, "give a size or a magnification, not both");
    if (options.window.empty()) fail(ErrorCode::invalid_argument, "a magnification needs the window's size");
    return magnified(options.window, options.magnification);
}

}  // namespace

Layout::Layout(const RenderOptions& options)
    : size(picture_size(options)),
      region(options.region == Rect{} ? Rect::of(size) : options.region),
      by_viewport(options.method == CropMethod::viewport) {
    if (!Rect::of(size).contains(region)) {
        fail(ErrorCode::invalid_argument, "the region {} is not inside the picture of {}", region, size);
    }
    check_range("the number of samples", options.samples, 0, 256);
    check_range("the supersampling factor", options.supersample, 1, largest_supersample);
    check_range("the guard band", options.guard_band, 0, max_image_side);
    check_range("the overview's size", options.overview, 0, max_image_side);
    check_range("the preview's size", options.preview_size, 1, max_image_side);
    check_range("the number of attempts", options.max_attempts, 1, 1'000'000);
    check_range("the number of threads", options.file.threads, 0, 1024);

    if (!options.window.empty()) {
        const Size window = options.window;
        const double across = static_cast<double>(size.width) / window.width;
        const double down = static_cast<double>(size.height) / window.height;
        pixel_scale = options.fit == Fit::fill ? std::max(across, down) : std::min(across, down);
        // Rounding each side to whole pixels may change the shape a little.
        const bool same_shape = std::abs(across - down) <= 0.5 / window.width + 0.5 / window.height;
        if (!same_shape && options.fit == Fit::same_shape) {
            fail(ErrorCode::invalid_argument,
                 "{} does not have the shape of the window's {}: choose Fit::fit or Fit::fill", size, window);
        }
        if (!same_shape) view_scale = {pixel_scale / across, pixel_scale / down};
    }
    guard_band =
        static_cast<int>(std::min<double>(std::ceil(options.guard_band * pixel_scale), max_image_side));
}

Tile Layout::dress(Tile tile, double factor) const {
    tile.pixel_scale = pixel_scale * factor;
    tile.view_scale = view_scale;
    tile.cropped_by_viewport = by_viewport;
    return tile;
}

Rect shifted_viewport(const Tile& tile) {
    const auto side = [](double length) {
        return static_cast<int>(std::min<double>(std::round(length), INT32_MAX));
    };
    const Size view{side(tile.image_size.width * tile.view_scale[0]),
                    side(tile.image_size.height * tile.view_scale[1])};
    const Rect whole{(tile.image_size.width - view.width) / 2, (tile.image_size.height - view.height) / 2,
                     view.width, view.height};
    return whole.relative_to(tile.rect.flipped(tile.image_size.height));
}

Size output_size(const RenderOptions& options) {
    return Layout(options).region.size();
}

}  // namespace mural
