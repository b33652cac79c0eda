#include "support/pictures.hpp"

#include <png.h>

#include <memory>
#include <stdexcept>

namespace mural::test {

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

}  // namespace mural::test
