#include "image/jpeg.hpp"

#include "core/fail.hpp"
#include "image/icc.hpp"

#include <csetjmp>
#include <cstdio>
#include <cstring>

#include <jpeglib.h>

namespace mural {
namespace {

int quality_of(const FileSpec& spec) {
    return spec.options.quality.value_or(90);
}

/// High qualities keep colour at full resolution, which thin coloured lines need.
bool halves_chroma(const FileSpec& spec) {
    return quality_of(spec) < 90 && spec.pixels.channel_count() > 1;
}

int block_side(const FileSpec& spec) {
    return halves_chroma(spec) ? 16 : 8;
}

int blocks_across(const FileSpec& spec) {
    return divide_up(spec.size.width, block_side(spec));
}

int block_rows_per_piece(const FileSpec& spec) {
    constexpr int longest_restart_interval = 65535;
    return std::clamp(spec.rows_in(std::size_t{1} << 20) / block_side(spec), 1,
                      longest_restart_interval / blocks_across(spec));
}

/// Where the segment that starts with this marker is.
std::size_t find_segment(ByteSpan file, std::uint8_t marker) {
    std::size_t at = 2;
    while (file[at + 1] != marker) at += 2 + (file[at + 2] << 8U | file[at + 3]);
    return at;
}

/// The bytes of the one colour that fills the image, or none.
Bytes sole_color(ImageView image) {
    const std::size_t pixel = image.format.pixel_bytes();
    const std::size_t row = image.format.row_bytes(image.size.width);
    if (std::memcmp(image.data, image.data + pixel, row - pixel) != 0) return {};
    for (int y = 1; y < image.size.height; ++y) {
        if (std::memcmp(image.data, image.row(y), row) != 0) return {};
    }
    return {image.data, image.data + pixel};
}

/// Each piece is encoded as a file of its own, with the standard tables. A decoder starts afresh at a
/// restart marker, so the pieces' coded data, with such markers between, is one image.
class JpegSink final : public PieceSink {
public:
    explicit JpegSink(const FileSpec& spec)
        : PieceSink(spec, block_rows_per_piece(spec) * block_side(spec), true), encoders_(workers_) {}

private:
    ByteSpan encode(const Piece& piece) override {
        constexpr std::uint8_t start_of_frame = 0xC0;
        constexpr std::uint8_t start_of_scan = 0xDA;
        const int block_rows = block_rows_per_piece(spec_);
        const std::span<std::uint8_t> file =
            encoders_.get(piece.worker, spec_).file(piece.rows, block_rows * blocks_across(spec_));

        // Each file ends with an end marker, which only the last piece keeps.
        const bool is_last = piece.y + piece.rows.size.height == size().height;
        file.back() = is_last ? JPEG_EOI : JPEG_RST0 + piece.y / (block_rows * block_side(spec_)) % 8;
        if (piece.y > 0) {
            const std::size_t scan = find_segment(file, start_of_scan);
            return file.subspan(scan + 2 + file[scan + 3]);
        }
        const std::size_t height_field = find_segment(file, start_of_frame) + 5;
        file[height_field] = static_cast<std::uint8_t>(size().height >> 8);
        file[height_field + 1] = static_cast<std::uint8_t>(size().height);
        return file;
    }

    PerWorker<JpegEncoder> encoders_;
};

}  // namespace

/// libjpeg with its output in a vector and its errors as exceptions.
struct JpegEncoder::Library {
    jpeg_compress_struct state{};
    jpeg_error_mgr errors{};
    jpeg_destination_mgr destination{};
    std::jmp_buf on_error{};
    Bytes output = Bytes(std::size_t{64} << 10);

    Library() {
        state.client_data = this;
        state.err = jpeg_std_error(&errors);
        errors.error_exit = [](j_common_ptr common) {
            std::longjmp(static_cast<Library*>(common->client_data)->on_error, 1);
        };
        errors.output_message = [](j_common_ptr) {};
        destination.init_destination = [](j_compress_ptr compress) { of(compress).offer_output_from(0); };
        destination.term_destination = [](j_compress_ptr) {};
        destination.empty_output_buffer = [](j_compress_ptr compress) -> boolean {
            return of(compress).grow();
        };
        call([this] { jpeg_create_compress(&state); });
        state.dest = &destination;
    }
    ~Library() { jpeg_destroy_compress(&state); }

    static Library& of(j_compress_ptr compress) { return *static_cast<Library*>(compress->client_data); }

    /// A failure jumps out of `calls`, so they must own nothing.
    template <typename Calls>
    void call(Calls calls) {
        if (setjmp(on_error) == 0) return calls();
        std::array<char, JMSG_LENGTH_MAX> message{};
        errors.format_message(reinterpret_cast<j_common_ptr>(&state), message.data());
        fail(ErrorCode::io, "libjpeg failed: {}", message.data());
    }

    void offer_output_from(std::size_t offset) {
        destination.next_output_byte = &output[offset];
        destination.free_in_buffer = output.size() - offset;
    }

    boolean grow() noexcept {
        try {
            output.resize(2 * output.size());
        } catch (const std::bad_alloc&) {
            return FALSE;
        }
        offer_output_from(output.size() / 2);
        return TRUE;
    }
};

JpegEncoder::JpegEncoder(const FileSpec& spec)
    : spec_(spec), profile_(icc_profile(spec.srgb_pixels())), library_(std::make_unique<Library>()) {}

JpegEncoder::~JpegEncoder() = default;

std::span<std::uint8_t> JpegEncoder::file(ImageView image, int restart_interval) {
    // A plain background would cost as much to encode as any picture.
    Plain plain{sole_color(image), image.format, image.size, restart_interval};
    if (plain.color.empty() || plain != latest_) {
        latest_ = {};
        encode(image, restart_interval);
        latest_ = std::move(plain);
    }
    return {library_->output.data(), library_->destination.next_output_byte};
}

void JpegEncoder::encode(ImageView image, int restart_interval) {
    // libjpeg-turbo skips a fourth byte by itself.
    const PixelFormat stored = spec_.srgb_pixels();
    const bool padded = stored.channel_count() == 3 &&
                        image.format == PixelFormat{Channels::rgba, Sample::u8, Alpha::none, stored.space};
    if (!padded) image = ImageView::packed(pack(image, stored, scratch_).data(), image.size, stored);

    jpeg_compress_struct& state = library_->state;
    state.image_width = image.size.width;
    state.image_height = image.size.height;
    state.input_components = image.format.channel_count();
    state.in_color_space = stored.channel_count() == 1 ? JCS_GRAYSCALE : JCS_RGB;
    if (padded) state.in_color_space = JCS_EXT_RGBX;

    library_->call([&] {
        jpeg_set_defaults(&state);
        jpeg_set_quality(&state, quality_of(spec_), TRUE);
        state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = halves_chroma(spec_) ? 2 : 1;
        state.restart_interval = restart_interval;
        if (spec_.options.dpi > 0) {
            state.density_unit = 1;
            state.X_density = state.Y_density = static_cast<UINT16>(std::lround(spec_.options.dpi));
        }
        jpeg_start_compress(&state, TRUE);
        if (!profile_.empty())
            jpeg_write_icc_profile(&state, profile_.data(), static_cast<unsigned>(profile_.size()));
        for (int y = 0; y < image.size.height; ++y) {
            auto* row = const_cast<JSAMPROW>(image.row(y));  // Only read.
            jpeg_write_scanlines(&state, &row, 1);
        }
        jpeg_finish_compress(&state);
    });
}

std::unique_ptr<ImageSink> open_jpeg(const FileSpec& spec) {
    if (std::max(spec.size.width, spec.size.height) > JPEG_MAX_DIMENSION) {
        fail(ErrorCode::too_large, "JPEG ends at {} pixels a side, and the image is {}: use .png or .tif",
             JPEG_MAX_DIMENSION, spec.size);
    }
    return std::make_unique<JpegSink>(spec);
}

}  // namespace mural
