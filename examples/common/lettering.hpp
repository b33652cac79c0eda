#pragma once

#include <mural/pixels.hpp>

#include <string_view>

namespace example {

/// `text` as opaque white RGBA on transparent, top row first. It knows the letters of MURAL, and X, Y and Z.
mural::Image lettering(std::string_view text);

}  // namespace example
