#include "core/srgb.hpp"

namespace mural {

const SrgbTables& SrgbTables::get() {
    static const SrgbTables tables;
    return tables;
}

SrgbTables::SrgbTables() {
    for (int i = 0; i < 256; ++i) decoded_bytes_[i] = srgb_to_linear(static_cast<float>(i) / 255);
    for (int i = 0; i <= steps; ++i) {
        const float value = static_cast<float>(i) / steps;
        decoded_[i] = srgb_to_linear(value);
        encoded_[i] = linear_to_srgb(value);
        encoded_bytes_[i] = static_cast<std::uint8_t>(std::lround(encoded_[i] * 255));
    }
}

}  // namespace mural
