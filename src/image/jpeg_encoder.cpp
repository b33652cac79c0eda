#include "image/jpeg_encoder.hpp"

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

}  // namespace

int jpeg_block_side(const FileSpec& spec) {
    return halves_chroma(spec) ? 16 : 8;
}

bool is_filled_with(ImageView image, const std::uint8_t* color) {
    const std::size_t pixel = image.format.pixel_bytes();
    const std::size_t row = image.row_bytes();
    if (std::memcmp(image.data, color, pixel) != 0 ||
        std::memcmp(image.data, image.data + pixel, row - pixel) != 0)
        return false;
    for (int y = 1; y < image.size.height; ++y) {
        if (std::memcmp(image.data, image.row(y), row) != 0) return false;
    }
    return true;
}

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

ByteSpan JpegEncoder::file(ImageView image, int restart_interval) {
    // A plain background would cost as much to encode as any picture.
    Plain plain{{}, image.format, image.size, restart_interval};
    if (is_filled_with(image, image.data)) plain.color.assign(image.data, image.pixel(1, 0));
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

}  // namespace mural
