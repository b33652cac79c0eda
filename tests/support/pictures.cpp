#include "support/pictures.hpp"

#include "support/process.hpp"

#include <cstring>
#include <stdexcept>

namespace mural::test {

PixelFormat format_with(int channels, Sample sample) {
    if (channels == 4) return {Channels::rgba, sample, Alpha::straight};
    return {channels == 1 ? Channels::gray : Channels::rgb, sample};
}

Image read_with_vips(const std::filesystem::path& path, const std::string& load_options) {
    const TempFolder folder;
    const std::string copy = (folder / "copy.v").string();
    output_of({"vips", "copy", path.string() + load_options, copy});

    // libvips's own format: a header of 64 bytes, whose words give the shape, and then the pixels.
    const std::string bytes = read_file(copy);
    std::array<std::int32_t, 16> header{};
    std::memcpy(header.data(), bytes.data(), sizeof header);
    const int type = header[5];
    const Sample sample = type == 0   ? Sample::u8
                          : type == 2 ? Sample::u16
                          : type == 4 ? Sample::u32
                                      : Sample::f32;
    Image image({header[1], header[2]}, format_with(header[3], sample));
    std::memcpy(image.view().data, bytes.data() + sizeof header,
                image.view().row_bytes() * image.size().height);
    return image;
}

Rgba pixel_at(ImageView image, int x, int y) {
    if (image.format.sample != Sample::u8 || image.format.channel_count() < 3 ||
        !Rect::of(image.size).contains({x, y, 1, 1})) {
        throw std::invalid_argument("the picture has no such 8-bit colour pixel");
    }
    const std::uint8_t* pixel = image.pixel(x, y);
    return {pixel[0], pixel[1], pixel[2], image.format.has_alpha() ? pixel[3] : 255};
}

double share_differing(ImageView a, ImageView b, int levels) {
    if (a.size != b.size) throw std::invalid_argument("the pictures differ in size");
    std::int64_t count = 0;
    for (int y = 0; y < a.size.height; ++y) {
        for (int x = 0; x < a.size.width; ++x) {
            const Rgba first = pixel_at(a, x, y);
            const Rgba second = pixel_at(b, x, y);
            const auto close = [levels](int one, int other) { return std::abs(one - other) <= levels; };
            count += std::equal(first.begin(), first.end(), second.begin(), close) ? 0 : 1;
        }
    }
    return static_cast<double>(count) / static_cast<double>(a.size.area());
}

}  // namespace mural::test
