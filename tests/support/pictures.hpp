#pragma once

#include <mural/pixels.hpp>

#include <array>
#include <filesystem>

namespace mural::test {

/// Red, green, blue and alpha, from 0 to 255.
using Rgba = std::array<int, 4>;

/// How a file with this many channels is decoded.
PixelFormat format_with(int channels, Sample sample);

/// Decodes with libpng or with Windows' own decoder, to the file's own channels and sample type. Throws for a
/// damaged file.
Image read_png(const std::filesystem::path& path);
/// Decodes any format with libvips, to the file's own channels and sample type. `load_options` is as in
/// "[page=1]".
Image read_with_vips(const std::filesystem::path& path, const std::string& load_options = "");

/// Of an 8-bit RGB or RGBA picture. Without alpha, that is 255.
Rgba pixel_at(ImageView image, int x, int y);

/// The share of pixels, from 0 to 1, in which two 8-bit pictures of one size differ by more than `levels`.
double share_differing(ImageView a, ImageView b, int levels = 0);

}  // namespace mural::test
