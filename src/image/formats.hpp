#pragma once

#include <mural/image_file.hpp>

#include "core/arithmetic.hpp"
#include "core/workers.hpp"
#include "image/output_file.hpp"

#include <cmath>
#include <optional>

namespace mural {

/// A request that `open_image` has checked against the format's abilities.
struct FileSpec {
    std::filesystem::path path;
    Size size;
    /// As most formats store it: gray, RGB, or RGBA with straight alpha.
    PixelFormat pixels;
    FileOptions options;

    [[nodiscard]] std::uint32_t pixels_per_metre() const {
        return static_cast<std::uint32_t>(std::lround(options.dpi / 0.0254));
    }
    /// For formats that cannot say "linear".
    [[nodiscard]] PixelFormat srgb_pixels() const {
        PixelFormat srgb = pixels;
        if (srgb.space == ColorSpace::linear) srgb.space = ColorSpace::srgb;
        return srgb;
    }
    /// How many rows make about `bytes`.
    [[nodiscard]] int rows_in(std::size_t bytes) const {
        return static_cast<int>(
            std::clamp<std::size_t>(bytes / pixels.row_bytes(size.width), 1, size.height));
    }
};

/// Converts `rows` into `scratch`, with no padding.
inline std::span<std::uint8_t> pack(ImageView rows, PixelFormat format, Bytes& scratch) {
    const std::span<std::uint8_t> bytes =
        room_for(scratch, format.row_bytes(rows.size.width) * rows.size.height);
    convert_pixels(rows, MutableImageView::packed(bytes.data(), rows.size, format));
    return bytes;
}

/// One scratch object for each worker, made when that worker first needs it.
template <typename T>
class PerWorker {
public:
    explicit PerWorker(const Workers& workers) : slots_(workers.count()) {}

    template <typename... Args>
    T& get(int worker, const Args&... args) {
        if (!slots_[worker]) slots_[worker] = std::make_unique<T>(args...);
        return *slots_[worker];
    }

private:
    std::vector<std::unique_ptr<T>> slots_;
};

/// A sink that encodes pieces of a few rows on all cores and stores them in one file, in order.
class PieceSink : public ImageSink {
protected:
    struct Piece {
        ImageView rows;
        int y;       ///< Of its first row, in the image.
        int worker;  ///< The same for `encode` and `store`.
        bool starts_band;
    };

    /// With `exact`, every piece but the last has `piece_rows` rows. Without, that is the most.
    PieceSink(const FileSpec& spec, int piece_rows, bool exact)
        : ImageSink(spec.size, exact ? piece_rows : 1),
          spec_(spec),
          file_(spec.path),
          workers_(spec.options.threads),
          piece_rows_(piece_rows),
          encoded_(workers_.count()) {}

    /// Runs in parallel. The result must last until this worker's `store`.
    virtual ByteSpan encode(const Piece& piece) = 0;
    virtual void store(const Piece& /*piece*/, ByteSpan encoded) { file_->write(encoded); }

    void write_rows(int y, ImageView rows) override {
        const auto piece = [&](int index, int worker) {
            const int first = index * piece_rows_;
            return Piece{rows.rows(first, std::min(piece_rows_, rows.size.height - first)), y + first, worker,
                         index == 0};
        };
        workers_.run(
            divide_up(rows.size.height, piece_rows_),
            [&](int index, int worker) { encoded_[worker] = encode(piece(index, worker)); },
            [&](int index, int worker) { store(piece(index, worker), encoded_[worker]); });
    }

    void publish() override { file_.publish(); }

    FileSpec spec_;
    OutputFile file_;
    Workers workers_;

private:
    int piece_rows_;
    std::vector<ByteSpan> encoded_;
};

std::unique_ptr<ImageSink> open_png(const FileSpec& spec);
std::unique_ptr<ImageSink> open_tiff(const FileSpec& spec);
std::unique_ptr<ImageSink> open_jpeg(const FileSpec& spec);
std::unique_ptr<ImageSink> open_exr(const FileSpec& spec);
std::unique_ptr<ImageSink> open_bmp(const FileSpec& spec);
std::unique_ptr<ImageSink> open_deep_zoom(const FileSpec& spec);
std::unique_ptr<ImageSink> open_raw(const FileSpec& spec);

}  // namespace mural
