#pragma once

#include <mural/geometry.hpp>

#include <string_view>

namespace mural {

/// What to do when the image and the window have different shapes.
enum class Fit {
    same_shape,  ///< Refuse, rather than stretch the picture.
    fit,         ///< Show all that the window shows, and more of the scene on two sides.
    fill,        ///< Show the middle of what the window shows, cut on two sides.
};

/// `window` times `factor`, rounded. Throws as `check_image_size` does.
Size magnified(Size window, double factor);

/// The size of a picture with the shape of `size` whose longer side is at most `longest_side`.
Size reduced(Size size, int longest_side);

/// The pixels on a sheet of paper: A0 to A6, B0 to B6, Letter, Legal, Tabloid, or a width and a height
/// such as `600x400mm`, `60x40cm` or `24x36in`. Named sheets stand upright; `landscape` puts any
/// sheet's longer side across. Throws `invalid_argument`, and as `check_image_size` does.
Size paper_size(std::string_view paper, double dpi, bool landscape = false);

}  // namespace mural
