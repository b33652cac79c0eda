#pragma once

#include <mural/image_file.hpp>

#include "image/bytes.hpp"

#include <memory>

struct libdeflate_compressor;

namespace mural {

/// How many bytes of pixels to compress as one piece. Fast pieces stay in a core's own cache; small
/// ones are long, because each piece starts with an empty dictionary.
constexpr std::size_t piece_bytes(Compression compression) {
    return compression == Compression::fast ? std::size_t{512} << 10 : std::size_t{4} << 20;
}

/// CRC-32 and Adler-32, by the fastest library in this build.
std::uint32_t crc_of(ByteSpan data);
std::uint32_t adler_of(ByteSpan data);

/// One thread's compressor. A result lasts until the next call.
class Deflater {
public:
    explicit Deflater(Compression compression);

    /// A whole zlib stream.
    ByteSpan zlib_stream(ByteSpan data);

    /// Raw deflate blocks that end on a byte boundary, none marked as the last, so that the blocks
    /// from several threads can follow each other in one stream.
    ByteSpan open_blocks(ByteSpan data);

private:
    ByteSpan compress(ByteSpan data, bool as_zlib_stream);

    Compression compression_;
    std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> thorough_{nullptr, nullptr};
    Bytes workspace_;
    Bytes output_;
};

}  // namespace mural
