#pragma once

#include <cstddef>
#include <cstdint>

namespace mural {

/// Each writes a filter type and then `size` filtered bytes to `out`. `above` is the previous row, or zeros.

/// The Up filter: the cheapest, and close to the best on rendered pictures.
void filter_up(const std::uint8_t* row, const std::uint8_t* above, std::size_t size, std::uint8_t* out);

/// The filter that leaves the smallest sum of absolute values, as the PNG specification suggests.
void filter_adaptively(const std::uint8_t* row, const std::uint8_t* above, std::size_t size,
                       std::size_t pixel_bytes, std::uint8_t* out);

}  // namespace mural
