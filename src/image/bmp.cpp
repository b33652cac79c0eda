#include "core/fail.hpp"
#include "image/formats.hpp"

namespace mural {
namespace {

constexpr std::uint32_t info_header_bytes = 124;  // BITMAPV5HEADER, which can state alpha and sRGB.
constexpr std::uint32_t header_bytes = 14 + info_header_bytes;

PixelFormat bmp_pixels(const FileSpec& spec) {
    PixelFormat pixels = spec.srgb_pixels();
    pixels.channels = pixels.has_alpha() ? Channels::bgra : Channels::bgr;
    return pixels;
}

std::uint64_t padded_row_bytes(const FileSpec& spec) {
    return round_up<std::uint64_t>(bmp_pixels(spec).row_bytes(spec.size.width), 4);
}

std::uint64_t file_bytes(const FileSpec& spec) {
    return header_bytes + padded_row_bytes(spec) * spec.size.height;
}

Bytes header(const FileSpec& spec) {
    constexpr std::uint32_t bit_fields = 3;
    constexpr std::uint32_t srgb_tag = 0x73524742;
    constexpr std::uint32_t perceptual_intent = 4;
    const bool alpha = spec.pixels.has_alpha();
    const auto size = static_cast<std::uint32_t>(file_bytes(spec));

    Bytes bytes{'B', 'M'};
    const auto put = [&bytes](std::initializer_list<std::uint32_t> words) {
        for (const std::uint32_t word : words) append_little_endian(bytes, word);
    };
    put({size, 0, header_bytes});
    put({info_header_bytes, static_cast<std::uint32_t>(spec.size.width),
         static_cast<std::uint32_t>(spec.size.height)});
    put({1U | (alpha ? 32U : 24U) << 16U});  // One plane, and the bits in a pixel.
    put({alpha ? bit_fields : 0, size - header_bytes, spec.pixels_per_metre(), spec.pixels_per_metre(), 0,
         0});
    put({0x00FF0000, 0x0000FF00, 0x000000FF, alpha ? 0xFF000000 : 0, srgb_tag});
    bytes.resize(bytes.size() + 48);  // Primaries and gamma, which the sRGB tag overrides.
    put({perceptual_intent, 0, 0, 0});
    return bytes;
}

/// Rows are stored bottom-up, the order that every reader takes, so the file fills from its end.
class BmpSink final : public PieceSink {
public:
    explicit BmpSink(const FileSpec& spec)
        : PieceSink(spec, spec.rows_in(std::size_t{1} << 20), false), scratch_(workers_) {}

private:
    ByteSpan encode(const Piece& piece) override {
        const std::uint64_t stride = padded_row_bytes(spec_);
        const std::span<std::uint8_t> bytes =
            room_for(scratch_.get(piece.worker), stride * piece.rows.size.height);
        convert_pixels(piece.rows.flipped(), {bytes.data(), piece.rows.size,
                                              static_cast<std::ptrdiff_t>(stride), bmp_pixels(spec_)});
        return bytes;
    }

    void store(const Piece& piece, ByteSpan encoded) override {
        file_->write_at(file_bytes(spec_) - padded_row_bytes(spec_) * piece.y - encoded.size(), encoded);
    }

    void seal() override { file_->write_at(0, header(spec_)); }

    PerWorker<Bytes> scratch_;
};

}  // namespace

std::unique_ptr<ImageSink> open_bmp(const FileSpec& spec) {
    if (file_bytes(spec) > UINT32_MAX) {
        fail(ErrorCode::too_large, "a BMP file ends at 4 GB, and {} pixels need {:.1f} GB: use .png or .tif",
             spec.size, static_cast<double>(file_bytes(spec)) / (1U << 30U));
    }
    return std::make_unique<BmpSink>(spec);
}

}  // namespace mural
