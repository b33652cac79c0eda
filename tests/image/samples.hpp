#pragma once

#include <mural/image.hpp>

#include "support/errors.hpp"

#include <array>
#include <cstring>
#include <functional>
#include <iosfwd>
#include <vector>

namespace mural {

std::ostream& operator<<(std::ostream& out, Size size);
std::ostream& operator<<(std::ostream& out, Rect rect);

}  // namespace mural

namespace mural::test {

inline constexpr PixelFormat gray8{Channels::gray};
inline constexpr PixelFormat rgb8{Channels::rgb};
inline constexpr PixelFormat rgba8{Channels::rgba, Sample::u8, Alpha::straight};
inline constexpr PixelFormat premultiplied8{Channels::rgba, Sample::u8, Alpha::premultiplied};
inline constexpr PixelFormat labels{Channels::gray, Sample::u32, Alpha::none, ColorSpace::data};

constexpr PixelFormat with(PixelFormat format, Sample sample, ColorSpace space = ColorSpace::srgb) {
    return {format.channels, sample, format.alpha, space};
}

/// Patches of noise, of ramps and of one value, so that a compressor takes each of its paths.
Image patchwork(Size size, PixelFormat format);
Image noise(Size size, PixelFormat format);
/// An 8-bit picture. Channels that `format` lacks are left out.
Image painted(Size size, PixelFormat format, const std::function<std::array<int, 4>(int x, int y)>& color);

/// Writes all of `image`, `band` rows at a time, and finishes the sink.
void write_in_bands(ImageSink& sink, ImageView image, int band);

/// Compares sizes and bytes, and names the first pixel that differs.
testing::AssertionResult same_pixels(ImageView actual, ImageView expected);
/// The largest difference between two samples of 8-bit pictures with one size and layout.
int largest_difference(ImageView a, ImageView b);

template <typename T>
std::vector<T> samples_of(ImageView image) {
    std::vector<T> samples(image.size.area() * image.format.channel_count());
    for (int y = 0; y < image.size.height; ++y) {
        std::memcpy(&samples[image.row_bytes() / sizeof(T) * y], image.row(y), image.row_bytes());
    }
    return samples;
}

/// One row of pixels with these samples.
template <typename T>
Image row_of(PixelFormat format, const std::vector<T>& samples) {
    Image image(Size{static_cast<int>(samples.size()) / format.channel_count(), 1}, format);
    std::memcpy(image.view().data, samples.data(), image.view().row_bytes());
    return image;
}

/// A sink of the kind that a user writes.
class FunctionSink final : public ImageSink {
public:
    using Function = std::function<void(int y, ImageView rows)>;

    FunctionSink(Size size, Function function, int row_multiple = 1)
        : ImageSink(size, row_multiple), function_(std::move(function)) {}

    bool published = false;

private:
    void write_rows(int y, ImageView rows) override { function_(y, rows); }
    void publish() override { published = true; }

    Function function_;
};

}  // namespace mural::test
