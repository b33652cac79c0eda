// A JPEG decoder starts afresh at a restart marker. So strips of blocks can be encoded apart, with the
// standard tables, and their coded data, with such markers between, is one image.

#include "core/fail.hpp"
#include "image/jpeg_encoder.hpp"

#include <algorithm>

namespace mural {
namespace {

constexpr int longest_jpeg_side = 65'500;

enum Marker : std::uint8_t {
    start_of_frame = 0xC0,
    first_restart = 0xD0,
    end_of_image = 0xD9,
    start_of_scan = 0xDA,
    escape = 0xFF
};

/// Where the segment that starts with this marker is.
std::size_t find_segment(ByteSpan file, Marker marker) {
    std::size_t at = 2;
    while (file[at + 1] != marker) at += 2 + (file[at + 2] << 8U | file[at + 3]);
    return at;
}

std::size_t header_size(ByteSpan file) {
    const std::size_t scan = find_segment(file, start_of_scan);
    return scan + 2 + file[scan + 3];
}

/// The header of `file`, as if its image had this size.
Bytes header_for(Size size, ByteSpan file) {
    Bytes header(file.begin(), file.begin() + static_cast<std::ptrdiff_t>(header_size(file)));
    Bytes sides;
    append_big_endian(sides, static_cast<std::uint32_t>(size.height) << 16U | size.width);
    std::ranges::copy(sides, &header[find_segment(file, start_of_frame) + 5]);
    return header;
}

/// Takes the data up to the next marker, and that marker, off the front of `coded`.
ByteSpan take_strip(ByteSpan& coded) {
    auto end = std::ranges::find(coded, escape);
    while (end[1] == 0) end = std::find(end + 2, coded.end(), escape);
    const ByteSpan strip(coded.begin(), end);
    coded = {end + 2, coded.end()};
    return strip;
}

/// All strips have one length, which must divide a row. A shorter one would add over 3% to the file.
int blocks_per_strip(const FileSpec& spec) {
    const int across = divide_up(spec.size.width, jpeg_block_side(spec));
    int blocks = std::min(across, 64);
    while (across % blocks != 0) ++blocks;
    return blocks;
}

int rows_per_piece(const FileSpec& spec) {
    const int side = jpeg_block_side(spec);
    return side * divide_up(spec.rows_in(std::size_t{1} << 20), side);
}

class JpegSink final : public PieceSink {
public:
    explicit JpegSink(const FileSpec& spec)
        : PieceSink(spec, rows_per_piece(spec), true),
          strip_blocks_(blocks_per_strip(spec)),
          strip_{strip_blocks_ * jpeg_block_side(spec), jpeg_block_side(spec)},
          columns_(divide_up(spec.size.width, strip_.width)),
          scratch_(workers_) {}

private:
    struct Scratch {
        explicit Scratch(const FileSpec& spec) : margin(spec), middle(spec) {}

        JpegEncoder margin;
        JpegEncoder middle;
        Bytes joined;
    };

    [[nodiscard]] ImageView columns_of(ImageView rows, int first, int end) const {
        return rows.part(Rect::of(rows.size).intersected(
            {first * strip_.width, 0, (end - first) * strip_.width, rows.size.height}));
    }

    /// The first and the end of the columns of strips that lie between plain margins.
    [[nodiscard]] std::pair<int, int> find_middle(ImageView rows) const {
        const auto is_margin = [&](int column) {
            return is_filled_with(columns_of(rows, column, column + 1), rows.data);
        };
        int first = 0;
        int end = columns_;
        while (first < end && is_margin(first)) ++first;
        while (first > 0 && first < end && is_margin(end - 1)) --end;
        return {first, end};
    }

    /// One strip serves for all of the margins.
    ByteSpan encode(const Piece& piece) override {
        Scratch& scratch = scratch_.get(piece.worker, spec_);
        const auto [first, end] = find_middle(piece.rows);
        scratch.joined.clear();
        const auto coded = [&](JpegEncoder& encoder, ImageView image) {
            const ByteSpan file = encoder.file(image, strip_blocks_);
            if (piece.y == 0) scratch.joined = header_for(size(), file);
            return file.subspan(header_size(file));
        };
        ByteSpan margin;
        if (first > 0) {
            ByteSpan rest = coded(scratch.margin, columns_of(piece.rows.rows(0, 1), 0, 1));
            margin = take_strip(rest);
        }
        ByteSpan middle =
            first < end ? coded(scratch.middle, columns_of(piece.rows, first, end)) : ByteSpan();

        const auto strips_above = [&](int y) { return divide_up(y, strip_.height) * columns_; };
        for (int i = strips_above(piece.y); i < strips_above(piece.y + piece.rows.size.height); ++i) {
            append(scratch.joined, i % columns_ >= first && i % columns_ < end ? take_strip(middle) : margin);
            scratch.joined.push_back(escape);
            scratch.joined.push_back(i + 1 == strips_above(size().height) ? end_of_image
                                                                          : first_restart + i % 8);
        }
        return scratch.joined;
    }

    int strip_blocks_;
    Size strip_;
    int columns_;
    PerWorker<Scratch> scratch_;
};

}  // namespace

std::unique_ptr<ImageSink> open_jpeg(const FileSpec& spec) {
    if (std::max(spec.size.width, spec.size.height) > longest_jpeg_side) {
        fail(ErrorCode::too_large, "JPEG ends at {} pixels a side, and the image is {}: use .png or .tif",
             longest_jpeg_side, spec.size);
    }
    return std::make_unique<JpegSink>(spec);
}

}  // namespace mural
