#include <mural/pixels.hpp>

#include "core/fail.hpp"

#include <limits>
#include <new>

namespace mural {
namespace {

constexpr std::align_val_t cache_line{64};

}  // namespace

Image::Image(Size size, PixelFormat format) : size_(size), format_(format) {
    if (size.empty()) fail(ErrorCode::invalid_argument, "an image of {} pixels is empty", size);

    const std::size_t row_bytes = format.row_bytes(size.width);
    const auto rows = static_cast<std::size_t>(size.height);
    if (rows <= std::numeric_limits<std::ptrdiff_t>::max() / row_bytes) {
        pixels_.reset(static_cast<std::uint8_t*>(::operator new(row_bytes * rows, cache_line, std::nothrow)));
    }
    if (!pixels_) fail(ErrorCode::out_of_memory, "there is not enough memory for {} pixels", size);
}

Image::Image(ImageView source, PixelFormat format) : Image(source.size, format) {
    convert_pixels(source, view());
}

void Image::Free::operator()(std::uint8_t* pixels) const {
    ::operator delete(pixels, cache_line);
}

}  // namespace mural
