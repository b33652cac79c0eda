#pragma once

#include <mural/geometry.hpp>

namespace mural {

/// How a picture that was laid out for one size goes into a window of another.
enum class ResolutionPolicy {
    exact_fit,     ///< Stretched to the window.
    no_border,     ///< Scaled evenly to cover the window, and cut on two sides.
    show_all,      ///< Scaled evenly to fit, with black bars on two sides.
    fixed_height,  ///< The design's height fills the window, and its width changes to suit.
    fixed_width,   ///< The design's width fills the window, and its height changes to suit.
};

/// Where a design lies in a window.
struct Resolution {
    /// With an empty `design`, the design is the window itself.
    static Resolution of(Size pixels, Size design, ResolutionPolicy policy);

    Size pixels{};
    /// After the policy has changed it.
    Size design{};
    /// Centred, in pixels. It may reach beyond the window.
    Rect viewport{};

    /// Both are from the top left.
    [[nodiscard]] std::array<double, 2> to_design(double pixel_x, double pixel_y) const;

    friend constexpr bool operator==(const Resolution&, const Resolution&) = default;
};

}  // namespace mural
