#include "support/pictures.hpp"

#include "support/process.hpp"

#include <png.h>

#include <cstring>
#include <memory>
#include <stdexcept>

namespace mural::test {
namespace {

PixelFormat format_with(int channels, Sample sample) {
    if (channels == 4) return {Channels::rgba, sample, Alpha::straight};
    return {channels == 1 ? Channels::gray : Channels::rgb, sample};
}

}  // namespace

Image read_png(const std::filesystem::path& path) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw std::runtime_error("cannot open " + path.string());

    const auto raise = [](png_structp, const char* message) { throw std::runtime_error(message); };
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, raise, raise);
    png_infop info = png_create_info_struct(png);
    const std::shared_ptr<void> release(nullptr,
                                        [&](void*) { png_destroy_read_struct(&png, &info, nullptr); });
    png_set_user_limits(png, max_image_side, max_image_side);
    png_init_io(png, file.get());
    png_read_info(png, info);
    png_set_swap(png);

    Image image(
        {static_cast<int>(png_get_image_width(png, info)), static_cast<int>(png_get_image_height(png, info))},
        format_with(png_get_channels(png, info),
                    png_get_bit_depth(png, info) == 16 ? Sample::u16 : Sample::u8));
    for (int y = 0; y < image.size().height; ++y) png_read_row(png, image.view().row(y), nullptr);
    png_read_end(png, nullptr);
    return image;
}

Image read_with_vips(const std::filesystem::path& path, const std::string& load_options) {
    const TempFolder folder;
    const std::string copy = folder / "copy.v";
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
