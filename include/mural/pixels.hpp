#pragma once

#include <mural/geometry.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace mural {

/// A pixel's channels, in memory order.
enum class Channels : std::uint8_t { gray, rgb, bgr, rgba, bgra };

/// One channel's type, in the machine's byte order. `u8` and `u16` stand for 0 to 1; `u32` is a
/// label, such as an object's number, and is never scaled or blended.
enum class Sample : std::uint8_t { u8, u16, u32, f16, f32 };

/// What a fourth channel means.
enum class Alpha : std::uint8_t {
    none,           ///< The picture is opaque. A fourth channel is ignored.
    straight,       ///< The colour does not depend on alpha.
    premultiplied,  ///< The stored colour is already multiplied by alpha, as blending leaves it.
};

/// How values stand for light. Both colour spaces have the primaries of sRGB.
enum class ColorSpace : std::uint8_t {
    srgb,
    linear,
    data,  ///< Not a colour: depth, normals, labels. Never converted, and files carry no colour tag.
};

struct PixelFormat {
    Channels channels = Channels::rgba;
    Sample sample = Sample::u8;
    Alpha alpha = Alpha::none;
    ColorSpace space = ColorSpace::srgb;

    [[nodiscard]] constexpr int channel_count() const {
        if (channels == Channels::gray) return 1;
        return channels == Channels::rgb || channels == Channels::bgr ? 3 : 4;
    }
    [[nodiscard]] constexpr int sample_bytes() const {
        if (sample == Sample::u8) return 1;
        return sample == Sample::u16 || sample == Sample::f16 ? 2 : 4;
    }
    [[nodiscard]] constexpr int pixel_bytes() const { return channel_count() * sample_bytes(); }
    [[nodiscard]] constexpr std::size_t row_bytes(int width) const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(pixel_bytes());
    }
    [[nodiscard]] constexpr bool has_alpha() const { return channel_count() == 4 && alpha != Alpha::none; }
    [[nodiscard]] constexpr bool is_float() const { return sample == Sample::f16 || sample == Sample::f32; }

    friend constexpr bool operator==(PixelFormat, PixelFormat) = default;
};

/// Pixels that someone else owns.
template <typename Byte>
struct BasicImageView {
    Byte* data = nullptr;  ///< The first pixel of row 0.
    Size size{};
    std::ptrdiff_t stride = 0;  ///< Bytes from one row to the next. Negative for bottom-up memory.
    PixelFormat format{};

    /// Rows that follow each other with no padding.
    static BasicImageView packed(Byte* data, Size size, PixelFormat format) {
        return {data, size, static_cast<std::ptrdiff_t>(format.row_bytes(size.width)), format};
    }

    [[nodiscard]] Byte* row(int y) const { return data + y * stride; }
    [[nodiscard]] Byte* pixel(int x, int y) const { return row(y) + format.row_bytes(x); }
    [[nodiscard]] std::size_t row_bytes() const { return format.row_bytes(size.width); }

    [[nodiscard]] BasicImageView part(Rect rect) const {
        return {pixel(rect.x, rect.y), rect.size(), stride, format};
    }
    [[nodiscard]] BasicImageView rows(int first, int count) const {
        return part({0, first, size.width, count});
    }
    /// The same memory upside down.
    [[nodiscard]] BasicImageView flipped() const { return {row(size.height - 1), size, -stride, format}; }

    // NOLINTNEXTLINE(google-explicit-constructor): a writable view is a view, as for std::span.
    operator BasicImageView<const std::uint8_t>() const { return {data, size, stride, format}; }
};

using ImageView = BasicImageView<const std::uint8_t>;
using MutableImageView = BasicImageView<std::uint8_t>;

/// Pixels in memory, top row first, with no padding. They start with no defined value.
class Image {
public:
    Image() = default;
    /// Throws `invalid_argument` for an empty size, and `out_of_memory`.
    Image(Size size, PixelFormat format);
    /// A copy of `source`, converted as by `convert_pixels`.
    Image(ImageView source, PixelFormat format);

    [[nodiscard]] Size size() const { return pixels_ ? size_ : Size{}; }
    [[nodiscard]] PixelFormat format() const { return format_; }
    [[nodiscard]] ImageView view() const { return ImageView::packed(pixels_.get(), size(), format_); }
    [[nodiscard]] MutableImageView view() { return MutableImageView::packed(pixels_.get(), size(), format_); }

private:
    struct Free {
        void operator()(std::uint8_t* pixels) const;
    };

    Size size_;
    PixelFormat format_;
    std::unique_ptr<std::uint8_t, Free> pixels_;
};

/// Copies between views of one size, converting channels, samples, alpha and colour space.
/// An opaque destination drops alpha, and a gray one takes the red channel. Labels (`u32`) convert
/// only to `u32`, or to `u16` if they fit. Anything else throws `invalid_argument` or `too_large`.
void convert_pixels(ImageView source, MutableImageView destination);

/// Red, green, blue and alpha from 0 to 1.
struct Color {
    float r = 0;
    float g = 0;
    float b = 0;
    float a = 1;

    friend constexpr bool operator==(Color, Color) = default;
};

inline constexpr Color transparent{0, 0, 0, 0};

}  // namespace mural
