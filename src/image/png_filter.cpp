#include "image/png_filter.hpp"

#include "core/simd.hpp"

#include <algorithm>
#include <cstdlib>

namespace mural {
namespace {

using Byte = std::uint8_t;
using enum PngFilter;

template <typename Predict>
[[gnu::always_inline]] inline void subtract(const Byte* __restrict row, const Byte* __restrict above,
                                            std::size_t size, std::size_t step, Byte* __restrict out,
                                            Predict predict) {
    for (std::size_t i = 0; i < step; ++i) out[i] = row[i] - predict(0, above[i], 0);
    for (std::size_t i = step; i < size; ++i)
        out[i] = row[i] - predict(row[i - step], above[i], above[i - step]);
}

[[gnu::always_inline]] inline Byte nearest_neighbour(Byte left, Byte above, Byte corner) {
    const auto distance = [](int value) { return static_cast<std::int16_t>(std::abs(value)); };
    const std::int16_t to_left = distance(above - corner);
    const std::int16_t to_above = distance(left - corner);
    const std::int16_t to_corner = distance(left + above - 2 * corner);
    const Byte other = to_above <= to_corner ? above : corner;
    return to_left <= std::min(to_above, to_corner) ? left : other;
}

MURAL_VECTORISED void apply(PngFilter filter, const Byte* row, const Byte* above, std::size_t size,
                            std::size_t step, Byte* out) {
    *out++ = static_cast<Byte>(filter);
    switch (filter) {
        case none: std::copy_n(row, size, out); return;
        case sub: return subtract(row, above, size, step, out, [](Byte a, Byte, Byte) { return a; });
        case up: return subtract(row, above, size, 0, out, [](Byte, Byte b, Byte) { return b; });
        case average:
            return subtract(row, above, size, step, out, [](Byte a, Byte b, Byte) { return (a + b) / 2; });
        default: return subtract(row, above, size, step, out, nearest_neighbour);
    }
}

/// About how many bits the bytes need as signed numbers. This follows the compressed size more closely
/// than the sum of magnitudes that the PNG specification suggests.
MURAL_VECTORISED std::uint64_t count_bits(const Byte* bytes, std::size_t size) {
    constexpr std::size_t block = 4096;  // Narrow sums vectorise better.
    std::uint64_t total = 0;
    for (std::size_t first = 0; first < size; first += block) {
        std::uint32_t sum = 0;
        const std::size_t end = std::min(size, first + block);
        for (std::size_t i = first; i < end; ++i) {
            const Byte m = std::min<Byte>(bytes[i], -bytes[i]);
            sum += static_cast<Byte>((m > 0) + (m > 1) + (m > 3) + (m > 7) + (m > 15) + (m > 31));
        }
        total += sum;
    }
    return total;
}

}  // namespace

void filter_row(PngFilter wanted, const Byte* row, const Byte* above, std::size_t size,
                std::size_t pixel_bytes, Byte* out) {
    if (wanted != adaptive) return apply(wanted, row, above, size, pixel_bytes, out);

    PngFilter best = up;
    std::uint64_t least = UINT64_MAX;
    for (const PngFilter filter : {up, none, sub, average, paeth}) {
        apply(filter, row, above, size, pixel_bytes, out);
        const std::uint64_t sum = count_bits(out + 1, size);
        if (sum == 0) return;
        if (sum < least) {
            least = sum;
            best = filter;
        }
    }
    if (best != paeth) apply(best, row, above, size, pixel_bytes, out);
}

}  // namespace mural
