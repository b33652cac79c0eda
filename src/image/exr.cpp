#include "core/fail.hpp"
#include "image/deflate.hpp"
#include "image/formats.hpp"

#include <openexr.h>

namespace mural {
namespace {

constexpr int chunk_rows = 16;  // Fixed by ZIP compression.

PixelFormat exr_pixels(const FileSpec& spec) {
    PixelFormat pixels = spec.pixels;
    if (pixels.has_alpha()) pixels.alpha = Alpha::premultiplied;
    if (pixels.space == ColorSpace::srgb) pixels.space = ColorSpace::linear;
    return pixels;
}

/// One thread's encoder of ZIP chunks.
class ChunkEncoder {
public:
    explicit ChunkEncoder(Compression compression) : deflater_(compression) {}

    ByteSpan encode(ImageView rows, PixelFormat format) {
        const ByteSpan planar = format.sample_bytes() == 2 ? separate_channels<2>(rows, format)
                                                           : separate_channels<4>(rows, format);
        const ByteSpan compressed = deflater_.zlib_stream(predict(planar));
        // A reader knows an uncompressed chunk by its size.
        return compressed.size() < planar.size() ? compressed : planar;
    }

private:
    /// A row holds its channels one after another, by name: A, B, G, R.
    template <std::size_t SampleBytes>
    ByteSpan separate_channels(ImageView rows, PixelFormat format) {
        const std::span<std::uint8_t> planar =
            room_for(planar_, format.row_bytes(rows.size.width) * rows.size.height);
        const std::size_t pixel_bytes = format.pixel_bytes();
        std::uint8_t* out = planar.data();
        for (int y = 0; y < rows.size.height; ++y) {
            const ByteSpan row = pack(rows.rows(y, 1), format, row_);
            for (std::size_t channel = format.channel_count(); channel-- > 0;) {
                for (std::size_t at = channel * SampleBytes; at < row.size(); at += pixel_bytes) {
                    out = std::copy_n(&row[at], SampleBytes, out);
                }
            }
        }
        return planar;
    }

    /// The even bytes and then the odd ones, each as its difference from the one before.
    ByteSpan predict(ByteSpan planar) {
        const std::span<std::uint8_t> predicted = room_for(predicted_, planar.size());
        const std::size_t half = planar.size() / 2;
        const std::uint8_t* __restrict in = planar.data();
        std::uint8_t* __restrict even = predicted.data();
        std::uint8_t* __restrict odd = even + half;
        even[0] = in[0];
        odd[0] = in[1] - in[2 * half - 2] + 128;
        for (std::size_t i = 1; i < half; ++i) {
            even[i] = in[2 * i] - in[2 * i - 2] + 128;
            odd[i] = in[2 * i + 1] - in[2 * i - 1] + 128;
        }
        return predicted;
    }

    Deflater deflater_;
    Bytes row_;
    Bytes planar_;
    Bytes predicted_;
};

/// OpenEXR writes the header and the table of chunks; mural compresses, on its own threads.
class ExrSink final : public PieceSink {
public:
    explicit ExrSink(const FileSpec& spec) : PieceSink(spec, chunk_rows, true), encoders_(workers_) {
        exr_context_initializer_t callbacks = EXR_DEFAULT_CONTEXT_INITIALIZER;
        callbacks.user_data = this;
        callbacks.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
        callbacks.write_fn = [](exr_const_context_t, void* self, const void* data, std::uint64_t size,
                                std::uint64_t offset, exr_stream_error_func_ptr_t) {
            return static_cast<ExrSink*>(self)->write_at(offset,
                                                         {static_cast<const std::uint8_t*>(data), size});
        };
        // The name is for messages only: all bytes go through the callback.
        check(exr_start_write(&exr_.context, "mural", EXR_WRITE_FILE_DIRECTLY, &callbacks));
        write_header();
    }

private:
    struct Handle {
        exr_context_t context = nullptr;
        ~Handle() { exr_finish(&context); }
    };

    void write_header() {
        const PixelFormat pixels = spec_.pixels;
        exr_pixel_type_t type = pixels.sample == Sample::f16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
        if (pixels.sample == Sample::u32) type = EXR_PIXEL_UINT;

        int part = 0;
        check(exr_add_part(exr_.context, nullptr, EXR_STORAGE_SCANLINE, &part));
        check(exr_initialize_required_attr_simple(exr_.context, part, size().width, size().height,
                                                  EXR_COMPRESSION_ZIP));
        constexpr std::array names{"R", "G", "B", "A"};
        for (int channel = 0; channel < pixels.channel_count(); ++channel) {
            const char* name = pixels.channel_count() == 1 ? "Y" : names.at(channel);
            check(exr_add_channel(exr_.context, part, name, type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
        }
        if (pixels.space != ColorSpace::data) {
            const exr_attr_chromaticities_t srgb{0.64F, 0.33F, 0.30F, 0.60F, 0.15F, 0.06F, 0.3127F, 0.3290F};
            check(exr_attr_set_chromaticities(exr_.context, part, "chromaticities", &srgb));
        }
        if (spec_.options.dpi > 0) {
            check(exr_attr_set_float(exr_.context, part, "xDensity", static_cast<float>(spec_.options.dpi)));
        }
        check(exr_write_header(exr_.context));
    }

    ByteSpan encode(const Piece& piece) override {
        return encoders_.get(piece.worker, spec_.options.compression).encode(piece.rows, exr_pixels(spec_));
    }

    void store(const Piece& piece, ByteSpan encoded) override {
        check(exr_write_scanline_chunk(exr_.context, 0, piece.y, encoded.data(), encoded.size()));
    }

    void seal() override { check(exr_finish(&exr_.context)); }

    std::int64_t write_at(std::uint64_t offset, ByteSpan bytes) noexcept {
        try {
            file_->write_at(offset, bytes);
            return std::ssize(bytes);
        } catch (...) {
            failure_ = std::current_exception();
            return -1;
        }
    }

    void check(exr_result_t result) const {
        if (failure_) std::rethrow_exception(failure_);
        if (result == EXR_ERR_SUCCESS) return;
        fail(ErrorCode::io, "cannot write '{}': {}", text(spec_.path), exr_get_default_error_message(result));
    }

    PerWorker<ChunkEncoder> encoders_;
    std::exception_ptr failure_;
    Handle exr_;
};

}  // namespace

std::unique_ptr<ImageSink> open_exr(const FileSpec& spec) {
    if (spec.pixels.row_bytes(spec.size.width) * chunk_rows > INT32_MAX) {
        fail(ErrorCode::too_large, "OpenEXR cannot hold rows of {} such pixels: use .tif", spec.size.width);
    }
    return std::make_unique<ExrSink>(spec);
}

}  // namespace mural
