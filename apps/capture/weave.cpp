#include "weave.hpp"

#include <cstring>
#include <stdexcept>

namespace capture {
namespace {

/// A GPU takes tens of microseconds to start each read, so reads must not be tiny.
constexpr std::size_t bytes_at_once = std::size_t{64} << 20;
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

Weaver::Weaver(Scope& scope, const Image& image, Grid grid, GLenum type)
    : framebuffer_(scope, GL_READ_FRAMEBUFFER, image),
      size_(image.shape.size),
      grid_(grid),
      type_(type),
      twin_row_bytes_(size_.width * (type == GL_FLOAT ? float_rgba_bytes : rgba_bytes)),
      rows_at_once_(static_cast<int>(
          std::clamp<std::size_t>(bytes_at_once / (twin_row_bytes_ * grid.count()), 1, size_.height))),
      twin_bytes_(twin_row_bytes_ * rows_at_once_ + stagger),
      held_(twin_bytes_ * grid.count()) {
    scope.copy_plainly();
    scope.transfer_plainly();
}

void Weaver::weave_rgba(int y, std::uint8_t* row) {
    const auto weave = type_ == GL_FLOAT ? interleave<float_rgba_bytes, float_rgba_bytes>
                                         : interleave<rgba_bytes, rgba_bytes>;
    weave(fetch(y), twin_bytes_, grid_.side, size_.width, row);
}

void Weaver::weave_rgb(int y, std::uint8_t* row) {
    interleave<rgba_bytes, 3>(fetch(y), twin_bytes_, grid_.side, size_.width, row);
}

const std::uint8_t* Weaver::fetch(int y) {
    const int twin_y = y / grid_.side;
    if (twin_y < first_ || twin_y >= end_) {
        end_ = twin_y + 1;
        first_ = std::max(end_ - rows_at_once_, 0);
        for (int twin = 0; twin < grid_.count(); ++twin) {
            framebuffer_.select(twin);
            const GLenum earlier = gl().take_error();
            gl().ReadPixels(0, first_, size_.width, end_ - first_, GL_RGBA, type_,
                            &held_[twin * twin_bytes_]);
            if (earlier == GL_OUT_OF_MEMORY || gl().take_error() != GL_NO_ERROR)
                throw std::runtime_error("the driver cannot read back a picture of " + text(size_));
        }
    }
    return &held_[static_cast<std::size_t>(y % grid_.side) * grid_.side * twin_bytes_ +
                  (twin_y - first_) * twin_row_bytes_];
}

}  // namespace capture
