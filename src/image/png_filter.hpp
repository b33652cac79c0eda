#pragma once

#include <cstddef>
#include <cstdint>

namespace mural {

/// The first five have PNG's own numbers.
enum class PngFilter : std::uint8_t {
    none,
    sub,
    up,  ///< The cheapest that predicts, and close to the best on rendered pictures.
    average,
    paeth,
    adaptive,  ///< For each row, the one that leaves the smallest numbers.
};

/// Writes a filter type and then `size` filtered bytes to `out`. `above` is the previous row, or zeros.
void filter_row(PngFilter wanted, const std::uint8_t* row, const std::uint8_t* above, std::size_t size,
                std::size_t pixel_bytes, std::uint8_t* out);

}  // namespace mural
