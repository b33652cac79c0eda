#pragma once

#include <mural/pixels.hpp>

#include "image/bytes.hpp"

namespace mural {

/// The ICC profile for RGB pixels in sRGB or linear light. Empty for gray pixels and for data.
Bytes icc_profile(PixelFormat pixels);

}  // namespace mural
