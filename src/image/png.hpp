#pragma once

#include "image/deflate.hpp"
#include "image/formats.hpp"
#include "image/png_filter.hpp"

namespace mural {

/// One thread's PNG encoder. A result lasts until the next call. `spec` must outlive it.
class PngEncoder {
public:
    explicit PngEncoder(const FileSpec& spec);

    /// A whole file.
    ByteSpan file(ImageView image);

    /// An IDAT chunk of open deflate blocks. `above` is the row before `rows`; empty at the top.
    ByteSpan chunk(ImageView rows, ImageView above);

    /// The zlib checksum of a stream that had `before` and then got the last chunk.
    [[nodiscard]] std::uint32_t extend_checksum(std::uint32_t before) const;

private:
    PngFilter choose_filter(ImageView rows);
    ByteSpan filter(PngFilter method, ImageView rows, ImageView above);
    const std::uint8_t* in_file_format(ImageView row, Bytes& scratch) const;

    const FileSpec& spec_;
    Deflater deflater_;
    std::array<Bytes, 2> rows_;
    Bytes filtered_;
    Bytes encoded_;
    std::uint32_t checksum_ = 1;
    std::size_t checksum_bytes_ = 0;
};

}  // namespace mural
