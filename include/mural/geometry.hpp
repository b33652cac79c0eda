#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace mural {

/// Column-major, as OpenGL takes them.
using Matrix = std::array<float, 16>;
using MatrixD = std::array<double, 16>;

/// A width and a height in pixels.
struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] constexpr bool empty() const { return width <= 0 || height <= 0; }
    [[nodiscard]] constexpr std::int64_t area() const { return std::int64_t{width} * height; }
    [[nodiscard]] constexpr double aspect() const { return static_cast<double>(width) / height; }

    friend constexpr Size operator*(Size size, int factor) {
        return {size.width * factor, size.height * factor};
    }
    friend constexpr bool operator==(Size, Size) = default;
};

/// A rectangle of whole pixels. In an image, (0, 0) is the top left pixel. In a texture or a
/// framebuffer it is OpenGL's first pixel, at the bottom left.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    /// The rectangle that covers an image of this size.
    static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }

    [[nodiscard]] constexpr Size size() const { return {width, height}; }
    [[nodiscard]] constexpr bool empty() const { return size().empty(); }
    [[nodiscard]] constexpr int x_end() const { return x + width; }
    [[nodiscard]] constexpr int y_end() const { return y + height; }

    /// False for an empty `other`. Safe for any values.
    [[nodiscard]] constexpr bool contains(Rect other) const {
        return !other.empty() && other.x >= x && other.y >= y &&
               std::int64_t{other.x} + other.width <= x_end() &&
               std::int64_t{other.y} + other.height <= y_end();
    }
    [[nodiscard]] constexpr Rect intersected(Rect other) const {
        const int left = std::max(x, other.x);
        const int top = std::max(y, other.y);
        return {left, top, std::max(0, std::min(x_end(), other.x_end()) - left),
                std::max(0, std::min(y_end(), other.y_end()) - top)};
    }
    [[nodiscard]] constexpr Rect grown(int margin) const {
        return {x - margin, y - margin, width + 2 * margin, height + 2 * margin};
    }
    /// The same pixels, counted from the corner of `outer`.
    [[nodiscard]] constexpr Rect relative_to(Rect outer) const {
        return {x - outer.x, y - outer.y, width, height};
    }
    /// The same pixels, with rows counted from the other edge of an image of this height.
    [[nodiscard]] constexpr Rect flipped(int image_height) const {
        return {x, image_height - y_end(), width, height};
    }

    friend constexpr Rect operator*(Rect rect, int factor) {
        return {rect.x * factor, rect.y * factor, rect.width * factor, rect.height * factor};
    }
    friend constexpr bool operator==(Rect, Rect) = default;
};

/// The longest side of an image. Up to here a pixel's centre is exact in a `float`.
inline constexpr int max_image_side = 1 << 23;
/// The most pixels in an image: 500,000 squared.
inline constexpr std::int64_t max_image_area = 250'000'000'000;

/// Throws `invalid_argument` for an empty size and `too_large` for one past the limits above.
void check_image_size(Size size);

}  // namespace mural
