#pragma once

#include <mural/pixels.hpp>

namespace mural::scene {

/// A copy in `format`, shrunk in linear light if `size` is smaller.
Image resized(ImageView image, Size size, PixelFormat format);

/// Four small copies of an equirectangular picture, one below the other, as surfaces with a roughness of
/// 1/4, 1/2, 3/4 and 1 reflect it. The last is also what a matt surface gives back.
Image blur_panorama(ImageView panorama);

}  // namespace mural::scene
