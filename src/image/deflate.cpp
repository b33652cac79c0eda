#include "image/deflate.hpp"

#include "core/fail.hpp"

#define ZLIB_CONST
#include <zlib.h>
#ifdef MURAL_HAS_LIBDEFLATE
#include <libdeflate.h>
#endif
#ifdef MURAL_HAS_ISAL
#include <isa-l/igzip_lib.h>
#endif

namespace mural {
namespace {

int level_of(Compression compression) {
    return compression == Compression::fast ? 1 : 7;
}

#ifdef MURAL_HAS_LIBDEFLATE
/// Clears the mark on the last block of `stream` and appends an empty stored block, which ends on a
/// byte boundary. libdeflate cannot leave a stream open, and only decoding finds its last block.
std::size_t reopen(std::uint8_t* stream, std::size_t size, Bytes& scratch) {
    constexpr int unused_bits_mask = 7;
    constexpr int in_last_block = 64;
    constexpr int between_blocks = 128;

    z_stream decoder{};
    if (inflateInit2(&decoder, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    decoder.next_in = stream;
    decoder.avail_in = static_cast<uInt>(size);
    const std::span<std::uint8_t> discarded = room_for(scratch, std::size_t{256} << 10);

    std::size_t last_block_bit = 0;
    std::size_t end_bit = 0;
    while (end_bit == 0) {
        decoder.next_out = discarded.data();
        decoder.avail_out = static_cast<uInt>(discarded.size());
        if (inflate(&decoder, Z_BLOCK) != Z_OK) break;
        if ((decoder.data_type & between_blocks) == 0) continue;
        const std::size_t bit = 8 * (size - decoder.avail_in) - (decoder.data_type & unused_bits_mask);
        ((decoder.data_type & in_last_block) != 0 ? end_bit : last_block_bit) = bit;
    }
    inflateEnd(&decoder);
    if (end_bit == 0) throw std::bad_alloc();  // The stream is sound, so only the decoder's memory can fail.

    stream[last_block_bit / 8] &= ~(1U << (last_block_bit % 8));
    if (8 * size - end_bit < 3) stream[size++] = 0;  // The stored block's header is three zero bits.
    for (const std::uint8_t byte : {0x00, 0x00, 0xFF, 0xFF}) stream[size++] = byte;
    return size;
}
#endif

/// Returns the size, or 0 if that does not fit in `output`.
std::size_t deflate_with_zlib(ByteSpan data, bool as_zlib_stream, int level, int strategy,
                              std::span<std::uint8_t> output) {
    z_stream encoder{};
    if (deflateInit2(&encoder, level, Z_DEFLATED, as_zlib_stream ? MAX_WBITS : -MAX_WBITS, MAX_MEM_LEVEL,
                     strategy) != Z_OK) {
        throw std::bad_alloc();
    }
    encoder.next_in = data.data();
    encoder.avail_in = static_cast<uInt>(data.size());
    encoder.next_out = output.data();
    encoder.avail_out = static_cast<uInt>(output.size());
    deflate(&encoder, as_zlib_stream ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&encoder);
    return encoder.avail_out == 0 ? 0 : output.size() - encoder.avail_out;
}

#ifdef MURAL_HAS_ISAL
std::size_t deflate_with_isal(ByteSpan data, bool as_zlib_stream, int window_bits,
                              std::span<std::uint8_t> output, Bytes& workspace) {
    isal_zstream stream{};  // ISA-L reads fields that its own initialiser leaves alone.
    isal_deflate_stateless_init(&stream);
    stream.next_in = const_cast<std::uint8_t*>(data.data());  // Only read.
    stream.avail_in = static_cast<std::uint32_t>(data.size());
    stream.next_out = output.data();
    stream.avail_out = static_cast<std::uint32_t>(output.size());
    stream.level = 1;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.level_buf = room_for(workspace, stream.level_buf_size).data();
    stream.hist_bits = window_bits;
    stream.gzip_flag = as_zlib_stream ? IGZIP_ZLIB_NO_HDR : IGZIP_DEFLATE;
    stream.flush = as_zlib_stream ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = as_zlib_stream ? 1 : 0;
    if (as_zlib_stream) {
        // ISA-L's own header has no code for a window this small.
        for (const std::uint8_t byte : {0x78, 0x01}) *stream.next_out++ = byte;
        stream.avail_out -= 2;
    }
    const int status = isal_deflate_stateless(&stream);
    if (status != COMP_OK) fail(ErrorCode::io, "ISA-L could not compress: status {}", status);
    return stream.next_out - output.data();
}

/// ISA-L takes any match that it finds, and on smooth shading a far one costs more bits than it saves: a
/// window of one pixel makes the file a fifth smaller. Patterns and text need the whole window, so a sample
/// decides.
std::size_t deflate_quickly(ByteSpan data, bool as_zlib_stream, std::span<std::uint8_t> output,
                            Bytes& workspace) {
    constexpr int pixel_bits = 3;
    constexpr int all_bits = 15;
    const std::size_t length = std::min(data.size() / 4, std::size_t{48} << 10);
    const ByteSpan sample = data.subspan((data.size() - length) / 2, length);
    const auto size_with = [&](int bits) {
        return deflate_with_isal(sample, false, bits, output, workspace);
    };
    const bool repeats = size_with(all_bits) < size_with(pixel_bits) * 7 / 8;
    return deflate_with_isal(data, as_zlib_stream, repeats ? all_bits : pixel_bits, output, workspace);
}
#endif

}  // namespace

#ifdef MURAL_HAS_LIBDEFLATE
std::uint32_t crc_of(ByteSpan data) {
    return libdeflate_crc32(0, data.data(), data.size());
}

std::uint32_t adler_of(ByteSpan data) {
    return libdeflate_adler32(1, data.data(), data.size());
}
#else
std::uint32_t crc_of(ByteSpan data) {
    return crc32_z(0, data.data(), data.size());
}

std::uint32_t adler_of(ByteSpan data) {
    return adler32_z(1, data.data(), data.size());
}
#endif

Deflater::Deflater(Compression compression) : compression_(compression) {}

ByteSpan Deflater::zlib_stream(ByteSpan data) {
    return compress(data, true);
}

ByteSpan Deflater::open_blocks(ByteSpan data) {
    return compress(data, false);
}

ByteSpan Deflater::compress(ByteSpan data, bool as_zlib_stream) {
    // At worst, data is stored as it is, with five bytes of header for each few thousand.
    const std::span<std::uint8_t> output = room_for(output_, data.size() + data.size() / 256 + 1024);

#ifdef MURAL_HAS_ISAL
    if (compression_ == Compression::fast)
        return output.first(deflate_quickly(data, as_zlib_stream, output, workspace_));
#endif

#ifdef MURAL_HAS_LIBDEFLATE
    if (!thorough_)
        thorough_ = {libdeflate_alloc_compressor(level_of(compression_)), libdeflate_free_compressor};
    if (!thorough_) throw std::bad_alloc();
    const auto compress = as_zlib_stream ? libdeflate_zlib_compress : libdeflate_deflate_compress;
    const std::size_t size =
        compress(thorough_.get(), data.data(), data.size(), output.data(), output.size() - 8);
    if (size == 0) fail(ErrorCode::io, "libdeflate could not compress {} bytes", data.size());

    // libdeflate starts a block every 300 KB, and on a plain background the blocks' headers add up.
    if (compression_ == Compression::small && data.size() > std::size_t{512} << 10 &&
        size < data.size() / 400) {
        const std::span<std::uint8_t> runs = output.subspan(size + 8, size);
        if (const std::size_t used =
                deflate_with_zlib(data, as_zlib_stream, Z_DEFAULT_COMPRESSION, Z_RLE, runs);
            used > 0)
            return runs.first(used);
    }
    return output.first(as_zlib_stream ? size : reopen(output.data(), size, workspace_));
#else
    const std::size_t size =
        deflate_with_zlib(data, as_zlib_stream, level_of(compression_), Z_DEFAULT_STRATEGY, output);
    if (size == 0) fail(ErrorCode::io, "zlib could not compress {} bytes", data.size());
    return output.first(size);
#endif
}

}  // namespace mural
