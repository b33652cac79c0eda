#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace mural {

inline float srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

inline float linear_to_srgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

/// Clamps to 0..1, and turns NaN into 0.
inline float saturate(float value) {
    return std::min(std::max(0.0F, value), 1.0F);
}

/// Takes 0..1 to the nearest of 0..`highest`.
inline int quantise(float value, float highest) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround does not vectorise.
    return static_cast<int>(saturate(value) * highest + 0.5F);
}

/// The sRGB curve as tables, for whole images.
class SrgbTables {
public:
    static const SrgbTables& get();

    [[nodiscard]] float decode_byte(std::uint8_t value) const { return decoded_bytes_[value]; }
    /// Undoes `decode_byte` exactly.
    [[nodiscard]] std::uint8_t encode_byte(float value) const {
        return encoded_bytes_[quantise(value, steps)];
    }

    /// Both are good to a fraction of a 16-bit step, and take values outside 0..1.
    [[nodiscard]] float decode(float value) const { return look_up(decoded_, srgb_to_linear, value); }
    [[nodiscard]] float encode(float value) const { return look_up(encoded_, linear_to_srgb, value); }

private:
    static constexpr int steps = 16384;
    using Curve = std::array<float, steps + 1>;

    SrgbTables();

    static float look_up(const Curve& curve, float (*exact)(float), float value) {
        if (!(value >= 0 && value < 1)) return value == 1 ? 1 : exact(value);
        const float position = value * steps;
        const int below = static_cast<int>(position);
        return curve[below] + (curve[below + 1] - curve[below]) * (position - static_cast<float>(below));
    }

    std::array<float, 256> decoded_bytes_{};
    std::array<std::uint8_t, steps + 1> encoded_bytes_{};
    Curve decoded_{};
    Curve encoded_{};
};

}  // namespace mural
