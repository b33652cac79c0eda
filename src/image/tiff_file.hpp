#pragma once

#include "image/formats.hpp"

#include <tiffio.h>

namespace mural {

/// libtiff on one of mural's files, taking strips and tiles that are already compressed.
class TiffFile {
public:
    /// `file` and `spec` must outlive it. `pixel_count` covers all pages and decides on BigTIFF.
    TiffFile(File& file, const FileSpec& spec, std::int64_t pixel_count);
    ~TiffFile();
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    /// A page in strips of `strip_rows`, or in tiles if that is 0. A page smaller than the image is
    /// marked as a reduced copy.
    void begin_page(Size size, int strip_rows);
    /// The page's next strip or tile.
    void write_piece(ByteSpan compressed);
    void end_page();

private:
    template <typename... Values>
    void set(std::uint32_t tag, Values... values);
    template <typename Transfer>
    tmsize_t transfer(Transfer transfer) noexcept;
    void check(bool succeeded) const;

    File& file_;
    const FileSpec& spec_;
    std::uint64_t position_ = 0;
    std::uint64_t end_ = 0;
    std::exception_ptr failure_;
    std::array<char, 256> message_{};
    TIFF* tiff_ = nullptr;
    std::uint32_t next_piece_ = 0;
};

/// Horizontal differences shrink colours; labels are better left alone.
inline int tiff_predictor(Sample sample) {
    if (sample == Sample::f32) return PREDICTOR_FLOATINGPOINT;
    return sample == Sample::u32 ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL;
}

}  // namespace mural
