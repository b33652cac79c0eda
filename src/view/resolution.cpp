#include <mural/resolution.hpp>

#include <cmath>

namespace mural {

Resolution Resolution::of(Size pixels, Size design, ResolutionPolicy policy) {
    if (design.empty() || pixels.empty()) return {pixels, design.empty() ? pixels : design, Rect::of(pixels)};

    double across = static_cast<double>(pixels.width) / design.width;
    double down = static_cast<double>(pixels.height) / design.height;
    const auto covering = [](int length, double scale) {
        return static_cast<int>(std::ceil(length / scale - 1e-9));
    };
    switch (policy) {
        case ResolutionPolicy::exact_fit: break;
        case ResolutionPolicy::no_border: across = down = std::max(across, down); break;
        case ResolutionPolicy::show_all: across = down = std::min(across, down); break;
        case ResolutionPolicy::fixed_height: design.width = covering(pixels.width, across = down); break;
        case ResolutionPolicy::fixed_width: design.height = covering(pixels.height, down = across); break;
    }

    // Equal margins keep the middle where it is, at any magnification.
    const auto margin = [](int length, double shown) {
        return std::min(static_cast<int>(std::lround((length - shown) / 2)), (length - 1) / 2);
    };
    const int x = margin(pixels.width, design.width * across);
    const int y = margin(pixels.height, design.height * down);
    return {pixels, design, {x, y, pixels.width - 2 * x, pixels.height - 2 * y}};
}

std::array<double, 2> Resolution::to_design(double pixel_x, double pixel_y) const {
    if (viewport.empty()) return {0, 0};
    return {(pixel_x - viewport.x) * design.width / viewport.width,
            (pixel_y - viewport.y) * design.height / viewport.height};
}

}  // namespace mural
