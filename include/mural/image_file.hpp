#pragma once

#include <mural/sink.hpp>

#include <filesystem>
#include <memory>
#include <optional>

namespace mural {

enum class FileFormat { png, tiff, jpeg, exr, bmp, deep_zoom, raw };

/// Both are lossless.
enum class Compression { fast, small };

struct FileOptions {
    /// Taken from the path's extension if empty.
    std::optional<FileFormat> format{};
    /// For PNG, TIFF, OpenEXR and the PNG tiles of Deep Zoom.
    Compression compression = Compression::fast;
    /// 1 to 100, for JPEG, where the default is 90. For Deep Zoom it selects JPEG tiles over PNG.
    std::optional<int> quality{};
    /// For TIFF: tiles, and a page for each halving of the image.
    bool pyramid = false;
    /// Pixels to the inch on paper. With 0 the file states no density.
    double dpi = 0;
    /// Threads that compress. 0 takes one for each core, up to 32.
    int threads = 0;
};

/// The format that a file at `path` gets. `-` is PNG. Throws `unsupported` for an unknown extension.
FileFormat file_format(const std::filesystem::path& path, const FileOptions& options = {});

/// The sample type that a format is usually written in: `f16` for OpenEXR, `u8` for the rest.
Sample usual_sample(FileFormat format);

/// Starts an image file, or standard output for `-`. The file has the sample type of `pixels`, and
/// alpha if `pixels` has. It takes its name in `finish()`: until then, a file of that name is untouched.
///
/// Throws `too_large` or `unsupported` if the format cannot hold the image, naming one that can;
/// `invalid_argument` for options that the format does not have; and `io`.
std::unique_ptr<ImageSink> open_image(const std::filesystem::path& path, Size size, PixelFormat pixels,
                                      const FileOptions& options = {});

/// Writes a whole image in one call. Throws as `open_image` does.
void write_image(const std::filesystem::path& path, ImageView image, const FileOptions& options = {});

}  // namespace mural
