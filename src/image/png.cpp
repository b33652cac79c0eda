#include "image/png.hpp"

#include "core/simd.hpp"

#include <zlib.h>

#include <utility>

namespace mural {
namespace {

void append_chunk(Bytes& file, std::string_view type, ByteSpan data) {
    append_big_endian(file, static_cast<std::uint32_t>(data.size()));
    const std::size_t start = file.size();
    append(file, bytes_of(type));
    append(file, data);
    append_big_endian(file, crc_of(ByteSpan(file).subspan(start)));
}

Bytes fields(std::initializer_list<std::uint32_t> words, std::initializer_list<std::uint8_t> bytes = {}) {
    Bytes data;
    for (const std::uint32_t word : words) append_big_endian(data, word);
    data.insert(data.end(), bytes);
    return data;
}

void append_header(Bytes& file, Size size, const FileSpec& spec) {
    const PixelFormat pixels = spec.pixels;
    const auto bits = static_cast<std::uint8_t>(8 * pixels.sample_bytes());
    const auto color_type =
        static_cast<std::uint8_t>((pixels.channel_count() > 1 ? 2 : 0) | (pixels.has_alpha() ? 4 : 0));

    append(file, bytes_of("\x89PNG\r\n\x1A\n"));
    append_chunk(file, "IHDR",
                 fields({static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)},
                        {bits, color_type, 0, 0, 0}));
    if (pixels.space == ColorSpace::srgb) append_chunk(file, "sRGB", fields({}, {0}));
    if (pixels.space != ColorSpace::data) {
        // The gamma, then the white point and primaries of sRGB, in units of 1/100,000.
        append_chunk(file, "gAMA", fields({pixels.space == ColorSpace::srgb ? 45'455U : 100'000U}));
        append_chunk(file, "cHRM", fields({31'270, 32'900, 64'000, 33'000, 30'000, 60'000, 15'000, 6'000}));
    }
    if (spec.options.dpi > 0) {
        append_chunk(file, "pHYs", fields({spec.pixels_per_metre(), spec.pixels_per_metre()}, {1}));
    }
}

MURAL_VECTORISED void swap_byte_pairs(std::uint8_t* bytes, std::size_t size) {
    for (std::size_t i = 0; i < size / 2; ++i) std::swap(bytes[2 * i], bytes[2 * i + 1]);
}

/// The image data is one zlib stream: a header, each piece's open blocks, and an empty last block.
class PngSink final : public PieceSink {
public:
    explicit PngSink(const FileSpec& spec)
        : PieceSink(spec, spec.rows_in(piece_bytes(spec.options.compression)), false), encoders_(workers_) {}

private:
    void write_rows(int y, ImageView rows) override {
        if (y == 0) {
            Bytes start;
            append_header(start, size(), spec_);
            append_chunk(start, "IDAT", fields({}, {0x78, 0x01}));
            file_->write(start);
        }
        PieceSink::write_rows(y, rows);
        last_row_ = Image(rows.rows(rows.size.height - 1, 1), rows.format);
    }

    ByteSpan encode(const Piece& piece) override {
        const ImageView above = piece.starts_band ? std::as_const(last_row_).view() : piece.rows.rows(-1, 1);
        return encoders_.get(piece.worker, spec_).chunk(piece.rows, above);
    }

    void store(const Piece& piece, ByteSpan encoded) override {
        file_->write(encoded);
        checksum_ = encoders_.get(piece.worker, spec_).extend_checksum(checksum_);
    }

    void seal() override {
        Bytes stream_end{0x03, 0x00};
        append_big_endian(stream_end, checksum_);
        Bytes end;
        append_chunk(end, "IDAT", stream_end);
        append_chunk(end, "IEND", {});
        file_->write(end);
    }

    PerWorker<PngEncoder> encoders_;
    Image last_row_;
    std::uint32_t checksum_ = 1;
};

}  // namespace

PngEncoder::PngEncoder(const FileSpec& spec) : spec_(spec), deflater_(spec.options.compression) {}

ByteSpan PngEncoder::file(ImageView image) {
    encoded_.clear();
    append_header(encoded_, image.size, spec_);
    append_chunk(encoded_, "IDAT", deflater_.zlib_stream(filter(choose_filter(image), image, {})));
    append_chunk(encoded_, "IEND", {});
    return encoded_;
}

ByteSpan PngEncoder::chunk(ImageView rows, ImageView above) {
    const ByteSpan filtered = filter(choose_filter(rows), rows, above);
    checksum_ = adler_of(filtered);
    checksum_bytes_ = filtered.size();
    encoded_.clear();
    append_chunk(encoded_, "IDAT", deflater_.open_blocks(filtered));
    return encoded_;
}

std::uint32_t PngEncoder::extend_checksum(std::uint32_t before) const {
    return adler32_combine(before, checksum_, static_cast<z_off_t>(checksum_bytes_));
}

/// No rule of thumb suits every picture: smooth shading and text often do far better unfiltered. So for
/// a small file, a few rows from the middle are compressed each way.
PngFilter PngEncoder::choose_filter(ImageView rows) {
    if (spec_.options.compression == Compression::fast) return PngFilter::up;
    constexpr int rows_for_each_tried = 32;
    PngFilter best = PngFilter::adaptive;
    if (rows.size.height < rows_for_each_tried / 2) return best;

    const int count = divide_up(rows.size.height, rows_for_each_tried);
    const int first = (rows.size.height - count) / 2;
    const auto size_with = [&](PngFilter method) {
        return deflater_.zlib_stream(filter(method, rows.rows(first, count), rows.rows(first - 1, 1))).size();
    };
    // A few rows may mislead, so another filter must win clearly.
    std::size_t least = size_with(best);
    least -= std::min(least, least / 32 + 16);
    for (const PngFilter method : {PngFilter::none, PngFilter::up, PngFilter::average}) {
        if (const std::size_t size = size_with(method); size < least) {
            least = size;
            best = method;
        }
    }
    return best;
}

ByteSpan PngEncoder::filter(PngFilter method, ImageView rows, ImageView above) {
    const std::size_t row_bytes = spec_.pixels.row_bytes(rows.size.width);
    const std::span<std::uint8_t> filtered = room_for(filtered_, (row_bytes + 1) * rows.size.height);

    if (above.size.empty()) rows_[1].assign(row_bytes, 0);
    const std::uint8_t* previous = above.size.empty() ? rows_[1].data() : in_file_format(above, rows_[1]);
    for (int y = 0; y < rows.size.height; ++y) {
        const std::uint8_t* row = in_file_format(rows.rows(y, 1), rows_[y % 2]);
        filter_row(method, row, previous, row_bytes, spec_.pixels.pixel_bytes(),
                   &filtered[(row_bytes + 1) * y]);
        previous = row;
    }
    return filtered;
}

const std::uint8_t* PngEncoder::in_file_format(ImageView row, Bytes& scratch) const {
    const bool wide_samples = spec_.pixels.sample == Sample::u16;
    if (row.format == spec_.pixels && !wide_samples) return row.data;

    const std::span<std::uint8_t> bytes = pack(row, spec_.pixels, scratch);
    if (wide_samples) swap_byte_pairs(bytes.data(), bytes.size());
    return bytes.data();
}

std::unique_ptr<ImageSink> open_png(const FileSpec& spec) {
    return std::make_unique<PngSink>(spec);
}

}  // namespace mural
