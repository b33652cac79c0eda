#include "image/samples.hpp"

#include <random>

namespace mural {

std::ostream& operator<<(std::ostream& out, Size size) {
    return out << size.width << 'x' << size.height;
}

std::ostream& operator<<(std::ostream& out, Rect rect) {
    return out << rect.size() << '+' << rect.x << '+' << rect.y;
}

}  // namespace mural

namespace mural::test {
namespace {

template <typename Bits>
Image filled(Size size, PixelFormat format, Bits bits_at) {
    Image image(size, format);
    const int channels = format.channel_count();
    const int bytes = format.sample_bytes();
    for (int y = 0; y < size.height; ++y) {
        std::uint8_t* out = image.view().row(y);
        for (int i = 0; i < size.width * channels; ++i, out += bytes) {
            std::uint32_t bits = bits_at(i / channels, y, i % channels);
            // Without the top bit of its exponent, a float is finite.
            if (format.is_float()) bits &= ~(1U << (8 * bytes - 2));
            std::memcpy(out, &bits, bytes);
        }
    }
    return image;
}

}  // namespace

Image patchwork(Size size, PixelFormat format) {
    std::mt19937 random(1);
    return filled(size, format, [&](int x, int y, int channel) -> std::uint32_t {
        const int patch = (x / 37 + y / 23) % 3;
        if (patch == 0) return random();
        return patch == 1 ? 0x01010101U * (x + channel * y) : 0x20202020U * channel;
    });
}

Image noise(Size size, PixelFormat format) {
    std::mt19937 random(2);
    return filled(size, format, [&](int, int, int) { return random(); });
}

Image painted(Size size, PixelFormat format, const std::function<std::array<int, 4>(int x, int y)>& color) {
    return filled(size, format, [&](int x, int y, int channel) { return color(x, y).at(channel); });
}

void write_in_bands(ImageSink& sink, ImageView image, int band) {
    for (int y = 0; y < image.size.height; y += band) {
        // A copy that is then spoilt, so that a sink that keeps a pointer gives a wrong picture.
        Image rows(image.rows(y, std::min(band, image.size.height - y)), image.format);
        sink.write(rows.view());
        std::memset(rows.view().data, 0x55, image.row_bytes() * rows.size().height);
    }
    sink.finish();
}

testing::AssertionResult same_pixels(ImageView actual, ImageView expected) {
    if (actual.size != expected.size || actual.row_bytes() != expected.row_bytes()) {
        return testing::AssertionFailure()
               << actual.size << " pixels of " << actual.format.pixel_bytes() << " bytes, not "
               << expected.size << " of " << expected.format.pixel_bytes();
    }
    for (int y = 0; y < actual.size.height; ++y) {
        const std::uint8_t* row = actual.row(y);
        const auto [got, wanted] = std::mismatch(row, row + actual.row_bytes(), expected.row(y));
        if (got != row + actual.row_bytes()) {
            return testing::AssertionFailure()
                   << "pixel " << (got - row) / actual.format.pixel_bytes() << " of row " << y
                   << " has the byte " << int{*got} << ", not " << int{*wanted};
        }
    }
    return testing::AssertionSuccess();
}

int largest_difference(ImageView a, ImageView b) {
    if (a.size != b.size || a.row_bytes() != b.row_bytes()) throw std::invalid_argument("the shapes differ");
    int largest = 0;
    for (int y = 0; y < a.size.height; ++y) {
        for (std::size_t i = 0; i < a.row_bytes(); ++i) {
            largest = std::max(largest, std::abs(a.row(y)[i] - b.row(y)[i]));
        }
    }
    return largest;
}

}  // namespace mural::test
