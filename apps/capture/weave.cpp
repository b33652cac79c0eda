#include "weave.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

namespace capture {
namespace {

/// Keeps the twins' rows from all falling into the same set of the processor's cache.
constexpr std::size_t stagger = 64;

constexpr std::size_t rgba_bytes = 4;
constexpr std::size_t float_rgba_bytes = 4 * sizeof(float);

/// Takes `kept` bytes of each pixel.
template <std::size_t pixel_bytes, std::size_t kept>
void interleave(const std::uint8_t* twins, std::size_t twin_bytes, int count, int width, std::uint8_t* row) {
    for (int x = 0; x < width - 1; ++x, twins += pixel_bytes) {
        // A whole pixel is one store, and the next pixel covers what is too much.
        for (int i = 0; i < count; ++i, row += kept) std::memcpy(row, twins + i * twin_bytes, pixel_bytes);
    }
    for (int i = 0; i < count; ++i, row += kept) std::memcpy(row, twins + i * twin_bytes, kept);
}

}  // namespace

TwinReader TwinReader::of(Scope& scope, const Image& image, Grid grid) {
    const TwinFramebuffer framebuffer(scope, GL_READ_FRAMEBUFFER, image);
    return {image.shape.size, grid, [framebuffer](int twin, Rect /*part*/) { framebuffer.select(twin); }};
}

Weaver::Weaver(Scope& scope, TwinReader reader, GLenum type)
    : reader_(std::move(reader)),
      type_(type),
      twin_row_bytes_(reader_.size.width * (type == GL_FLOAT ? float_rgba_bytes : rgba_bytes)),
      rows_at_once_(static_cast<int>(std::clamp<std::size_t>(
          reader_.band_bytes / (twin_row_bytes_ * reader_.grid.count()), 1, reader_.size.height))),
      twin_bytes_(twin_row_bytes_ * rows_at_once_ + stagger),
      held_(std::make_unique_for_overwrite<std::uint8_t[]>(twin_bytes_ * reader_.grid.count())) {
    // Faulting in a large band page by page takes longer than filling it.
    const auto start = reinterpret_cast<std::uintptr_t>(held_.get());
    const std::uintptr_t to_page = -start % static_cast<std::uintptr_t>(getpagesize());
    const std::size_t bytes = twin_bytes_ * reader_.grid.count();
    if (bytes > to_page) madvise(held_.get() + to_page, bytes - to_page, MADV_HUGEPAGE);
    scope.copy_plainly();
    scope.transfer_plainly();
}

void Weaver::weave_rgba(int y, std::uint8_t* row) {
    const auto weave = type_ == GL_FLOAT ? interleave<float_rgba_bytes, float_rgba_bytes>
                                         : interleave<rgba_bytes, rgba_bytes>;
    weave(fetch(y), twin_bytes_, reader_.grid.side, reader_.size.width, row);
}

void Weaver::weave_rgb(int y, std::uint8_t* row) {
    interleave<rgba_bytes, 3>(fetch(y), twin_bytes_, reader_.grid.side, reader_.size.width, row);
}

const std::uint8_t* Weaver::fetch(int y) {
    const int twin_y = y / reader_.grid.side;
    if (twin_y < first_ || twin_y >= end_) {
        end_ = twin_y + 1;
        first_ = std::max(end_ - rows_at_once_, 0);
        for (int twin = 0; twin < reader_.grid.count(); ++twin) {
            reader_.select(twin, {0, first_, reader_.size.width, end_ - first_});
            const GLenum earlier = gl().take_error();
            gl().ReadPixels(0, first_, reader_.size.width, end_ - first_, GL_RGBA, type_,
                            &held_[twin * twin_bytes_]);
            if (earlier == GL_OUT_OF_MEMORY || gl().take_error() != GL_NO_ERROR)
                throw std::runtime_error("the driver cannot read back a picture of " + text(reader_.size));
        }
    }
    return &held_[static_cast<std::size_t>(y % reader_.grid.side) * reader_.grid.side * twin_bytes_ +
                  (twin_y - first_) * twin_row_bytes_];
}

}  // namespace capture
