#include <mural/pixels.hpp>

#include "core/fail.hpp"

#include <limits>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace mural {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

Image::Image(Size size, PixelFormat format) : size_(size), format_(format) {
    if (size.empty()) fail(ErrorCode::invalid_argument, "an image of {} pixels is empty", size);

    const std::size_t row_bytes = format.row_bytes(size.width);
    const auto rows = static_cast<std::size_t>(size.height);
    if (rows <= std::numeric_limits<std::ptrdiff_t>::max() / row_bytes) {
        const std::size_t bytes = row_bytes * rows;
        const std::size_t alignment = bytes >= huge_page ? huge_page : cache_line;
        void* memory = ::operator new (bytes, std::align_val_t{alignment}, std::nothrow);
        pixels_ = {static_cast<std::uint8_t*>(memory), Free{alignment}};
#ifdef __linux__
        // Faulting a band in 4 KB at a time costs more than filling it.
        if (pixels_ && alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    }
    if (!pixels_) fail(ErrorCode::out_of_memory, "there is not enough memory for {} pixels", size);
}

Image::Image(ImageView source, PixelFormat format) : Image(source.size, format) {
    convert_pixels(source, view());
}

void Image::Free::operator()(std::uint8_t* pixels) const {
    ::operator delete (pixels, std::align_val_t{alignment});
}

}  // namespace mural
