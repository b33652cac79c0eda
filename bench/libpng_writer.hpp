#pragma once

#include <mural/pixels.hpp>

#include <png.h>

#include <filesystem>

namespace bench {

/// The peer: an 8-bit RGB file through libpng, which ends the program if it fails.
class LibpngWriter {
public:
    /// `tuned` is level 1 with the Up filter, and otherwise libpng's defaults apply.
    LibpngWriter(const std::filesystem::path& path, mural::Size size, bool tuned);
    ~LibpngWriter();
    LibpngWriter(const LibpngWriter&) = delete;
    LibpngWriter& operator=(const LibpngWriter&) = delete;

    void write(mural::ImageView rows);

private:
    std::FILE* file_;
    png_structp png_;
    png_infop info_;
};

}  // namespace bench
