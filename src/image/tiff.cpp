#include "core/fail.hpp"
#include "core/simd.hpp"
#include "image/deflate.hpp"
#include "image/pyramid.hpp"
#include "image/tiff_file.hpp"

#include <algorithm>
#include <cstring>

namespace mural {
namespace {

using Byte = std::uint8_t;

/// Each value becomes its difference from the one `step` before it.
template <typename T>
[[gnu::always_inline]] inline void subtract_left(const T* __restrict in, std::size_t count, std::size_t step,
                                                 T* __restrict out) {
    std::copy_n(in, step, out);
    for (std::size_t i = step; i < count; ++i) out[i] = in[i] - in[i - step];
}

MURAL_VECTORISED void subtract_left(const Byte* in, std::size_t size, std::size_t step, bool wide,
                                    Byte* out) {
    if (!wide) return subtract_left(in, size, step, out);
    subtract_left(reinterpret_cast<const std::uint16_t*>(in), size / 2, step,
                  reinterpret_cast<std::uint16_t*>(out));
}

/// One thread's encoder of strips and tiles.
class TiffEncoder {
public:
    explicit TiffEncoder(const FileSpec& spec) : format_(spec.pixels), deflater_(spec.options.compression) {}

    /// `pixels` are padded to `size` with zeros.
    ByteSpan encode(ImageView pixels, Size size) {
        const std::size_t row_bytes = format_.row_bytes(size.width);
        const std::span<Byte> predicted = room_for(predicted_, row_bytes * size.height);
        const std::span<Byte> row = room_for(row_, row_bytes);
        if (pixels.size != size) {
            std::ranges::fill(predicted, 0);
            std::ranges::fill(row, 0);
        }
        for (int y = 0; y < pixels.size.height; ++y) {
            pack(pixels.rows(y, 1), format_, row_);
            predict(row, &predicted[row_bytes * y]);
        }
        return deflater_.zlib_stream(predicted);
    }

private:
    void predict(ByteSpan row, Byte* out) {
        const int predictor = tiff_predictor(format_.sample);
        if (predictor == PREDICTOR_NONE) {
            std::memcpy(out, row.data(), row.size());
            return;
        }
        if (predictor == PREDICTOR_FLOATINGPOINT) row = split_floats(row);
        subtract_left(row.data(), row.size(), format_.channel_count(), format_.sample == Sample::u16, out);
    }

    /// All the floats' most significant bytes, then the next, and so on.
    ByteSpan split_floats(ByteSpan row) {
        const std::span<Byte> planes = room_for(planes_, row.size());
        const std::size_t count = row.size() / 4;
        for (std::size_t plane = 0; plane < 4; ++plane) {
            for (std::size_t i = 0; i < count; ++i) planes[plane * count + i] = row[4 * i + 3 - plane];
        }
        return planes;
    }

    PixelFormat format_;
    Deflater deflater_;
    Bytes row_;
    Bytes planes_;
    Bytes predicted_;
};

int strip_rows(const FileSpec& spec) {
    return spec.rows_in(piece_bytes(spec.options.compression));
}

class StripSink final : public PieceSink {
public:
    explicit StripSink(const FileSpec& spec)
        : PieceSink(spec, strip_rows(spec), true),
          tiff_(*file_, spec_, spec.size.area()),
          encoders_(workers_) {
        tiff_.begin_page(spec.size, strip_rows(spec));
    }

private:
    ByteSpan encode(const Piece& piece) override {
        return encoders_.get(piece.worker, spec_).encode(piece.rows, piece.rows.size);
    }
    void store(const Piece& /*piece*/, ByteSpan encoded) override { tiff_.write_piece(encoded); }
    void seal() override { tiff_.end_page(); }

    TiffFile tiff_;
    PerWorker<TiffEncoder> encoders_;
};

/// libtiff writes one page at a time, so the smaller levels' tiles wait in a second file.
class TiledSink final : public PyramidSink {
public:
    explicit TiledSink(const FileSpec& spec)
        : PyramidSink(pyramid_levels(spec.size, pyramid_tile_side), spec.options.threads),
          spec_(spec),
          file_(spec.path),
          spool_(spec.path),
          tiff_(*file_, spec_, padded_pixel_count()),
          encoders_(workers_),
          spooled_(levels_.size()) {
        tiff_.begin_page(spec.size, 0);
    }

private:
    struct Spooled {
        std::uint64_t offset;
        std::size_t size;
    };

    [[nodiscard]] std::int64_t padded_pixel_count() const {
        std::int64_t count = 0;
        for (const Size level : levels_) {
            count += Size{round_up(level.width, pyramid_tile_side), round_up(level.height, pyramid_tile_side)}
                         .area();
        }
        return count;
    }

    ByteSpan encode(const Tile& tile) override {
        return encoders_.get(tile.worker, spec_).encode(tile.pixels, {pyramid_tile_side, pyramid_tile_side});
    }

    void store(const Tile& tile, ByteSpan encoded) override {
        if (tile.level == 0) return tiff_.write_piece(encoded);
        spool_->write(encoded);
        spooled_[tile.level].push_back({spool_size_, encoded.size()});
        spool_size_ += encoded.size();
    }

    void seal() override {
        tiff_.end_page();
        Bytes scratch;
        for (std::size_t level = 1; level < levels_.size(); ++level) {
            tiff_.begin_page(levels_[level], 0);
            for (const Spooled tile : spooled_[level]) {
                const std::span<Byte> bytes = room_for(scratch, tile.size);
                tiff_.write_piece(bytes.first(spool_->read_at(tile.offset, bytes)));
            }
            tiff_.end_page();
        }
    }

    void publish() override { file_.publish(); }

    FileSpec spec_;
    OutputFile file_;
    OutputFile spool_;  ///< Never published.
    TiffFile tiff_;
    PerWorker<TiffEncoder> encoders_;
    std::vector<std::vector<Spooled>> spooled_;
    std::uint64_t spool_size_ = 0;
};

}  // namespace

std::unique_ptr<ImageSink> open_tiff(const FileSpec& spec) {
    if (!spec.options.pyramid) return std::make_unique<StripSink>(spec);
    if (spec.pixels.sample == Sample::u32)
        fail(ErrorCode::unsupported, "labels cannot be averaged into a pyramid");
    return std::make_unique<TiledSink>(spec);
}

}  // namespace mural
