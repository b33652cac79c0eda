#pragma once

namespace mural {

template <typename T>
constexpr T divide_up(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T round_up(T value, T multiple) {
    return divide_up(value, multiple) * multiple;
}

}  // namespace mural
