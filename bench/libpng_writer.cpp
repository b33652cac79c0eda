#include "libpng_writer.hpp"

namespace bench {

LibpngWriter::LibpngWriter(const std::filesystem::path& path, mural::Size size, bool tuned)
    : file_(std::fopen(path.c_str(), "wb")),
      png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
      info_(png_create_info_struct(png_)) {
    if (file_ == nullptr) throw std::runtime_error("cannot write " + path.string());
    png_init_io(png_, file_);
    png_set_IHDR(png_, info_, size.width, size.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (tuned) {
        png_set_compression_level(png_, 1);
        png_set_filter(png_, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    }
    png_write_info(png_, info_);
}

LibpngWriter::~LibpngWriter() {
    png_write_end(png_, info_);
    png_destroy_write_struct(&png_, &info_);
    std::fclose(file_);
}

void LibpngWriter::write(mural::ImageView rows) {
    for (int y = 0; y < rows.size.height; ++y) png_write_row(png_, rows.row(y));
}

}  // namespace bench
