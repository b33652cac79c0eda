#include "image/tiff_file.hpp"

#include "core/fail.hpp"
#include "image/icc.hpp"
#include "image/pyramid.hpp"

#include <cstdio>

namespace mural {
namespace {

TiffFile& self(void* handle) {
    return *static_cast<TiffFile*>(handle);
}

}  // namespace

template <typename Transfer>
tmsize_t TiffFile::transfer(Transfer transfer) noexcept {
    try {
        const std::size_t count = transfer();
        position_ += count;
        end_ = std::max(end_, position_);
        return static_cast<tmsize_t>(count);
    } catch (...) {
        failure_ = std::current_exception();
        return -1;
    }
}

TiffFile::TiffFile(File& file, const FileSpec& spec, std::int64_t pixel_count) : file_(file), spec_(spec) {
    const auto read = [](thandle_t handle, void* data, tmsize_t size) {
        TiffFile& tiff = self(handle);
        const std::span bytes(static_cast<std::uint8_t*>(data), size);
        return tiff.transfer([&] { return tiff.file_.read_at(tiff.position_, bytes); });
    };
    const auto write = [](thandle_t handle, void* data, tmsize_t size) {
        TiffFile& tiff = self(handle);
        return tiff.transfer([&] {
            tiff.file_.write_at(tiff.position_, ByteSpan(static_cast<std::uint8_t*>(data), size));
            return size;
        });
    };
    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        TiffFile& tiff = self(handle);
        if (whence != SEEK_SET) offset += whence == SEEK_CUR ? tiff.position_ : tiff.end_;
        return tiff.position_ = offset;
    };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t handle) -> toff_t { return self(handle).end_; };
    const auto keep_message = [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        std::vsnprintf(self(handle).message_.data(), self(handle).message_.size(), format, arguments);
        return 1;
    };

    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, this);

    // The choice comes before any pixel, so it allows for pixels that do not compress at all.
    constexpr std::int64_t classic_limit = 4'200'000'000;
    const char* mode = pixel_count * spec.pixels.pixel_bytes() > classic_limit ? "w8" : "w";
    tiff_ = TIFFClientOpenExt("TIFF", mode, this, read, write, seek, close, size, nullptr, nullptr,
                              options.get());
    check(tiff_ != nullptr);
}

TiffFile::~TiffFile() {
    TIFFCleanup(tiff_);
}

template <typename... Values>
void TiffFile::set(std::uint32_t tag, Values... values) {
    check(TIFFSetField(tiff_, tag, values...) == 1);
}

void TiffFile::begin_page(Size size, int strip_rows) {
    const PixelFormat pixels = spec_.pixels;
    next_piece_ = 0;
    if (size != spec_.size) set(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    set(TIFFTAG_IMAGEWIDTH, size.width);
    set(TIFFTAG_IMAGELENGTH, size.height);
    set(TIFFTAG_SAMPLESPERPIXEL, pixels.channel_count());
    set(TIFFTAG_BITSPERSAMPLE, 8 * pixels.sample_bytes());
    set(TIFFTAG_SAMPLEFORMAT, pixels.is_float() ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, pixels.channel_count() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_PREDICTOR, tiff_predictor(pixels.sample));
    if (strip_rows > 0) {
        set(TIFFTAG_ROWSPERSTRIP, strip_rows);
    } else {
        set(TIFFTAG_TILEWIDTH, pyramid_tile_side);
        set(TIFFTAG_TILELENGTH, pyramid_tile_side);
    }
    if (pixels.has_alpha()) {
        const std::uint16_t straight = EXTRASAMPLE_UNASSALPHA;
        set(TIFFTAG_EXTRASAMPLES, 1, &straight);
    }
    if (const Bytes profile = icc_profile(pixels); !profile.empty()) {
        set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
    }
    if (spec_.options.dpi > 0) {
        set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        set(TIFFTAG_XRESOLUTION, spec_.options.dpi * size.width / spec_.size.width);
        set(TIFFTAG_YRESOLUTION, spec_.options.dpi * size.height / spec_.size.height);
    }
}

void TiffFile::write_piece(ByteSpan compressed) {
    const auto write = TIFFIsTiled(tiff_) != 0 ? TIFFWriteRawTile : TIFFWriteRawStrip;
    auto* data = const_cast<std::uint8_t*>(compressed.data());  // Only read.
    check(write(tiff_, next_piece_++, data, std::ssize(compressed)) == std::ssize(compressed));
}

void TiffFile::end_page() {
    check(TIFFWriteDirectory(tiff_) == 1);
}

void TiffFile::check(bool succeeded) const {
    if (succeeded) return;
    if (failure_) std::rethrow_exception(failure_);
    fail(ErrorCode::io, "cannot write '{}': {}", text(spec_.path), message_.data());
}

}  // namespace mural
