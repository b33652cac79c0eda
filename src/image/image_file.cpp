#include <mural/image_file.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "image/formats.hpp"

#include <algorithm>
#include <array>

namespace mural {
namespace {

using Open = std::unique_ptr<ImageSink> (*)(const FileSpec&);

#ifdef MURAL_HAS_TIFF
constexpr Open tiff_if_built = open_tiff;
#else
constexpr Open tiff_if_built = nullptr;
#endif
#ifdef MURAL_HAS_JPEG
constexpr Open jpeg_if_built = open_jpeg;
#else
constexpr Open jpeg_if_built = nullptr;
#endif
#ifdef MURAL_HAS_EXR
constexpr Open exr_if_built = open_exr;
#else
constexpr Open exr_if_built = nullptr;
#endif

struct Format {
    FileFormat id;
    std::string_view name;
    std::string_view extensions;
    std::string_view samples;
    bool has_alpha;
    bool can_stream;
    Open open;
};

constexpr std::array<Format, 7> formats{{
    {FileFormat::png, "PNG", ".png", "8-bit 16-bit", true, true, open_png},
    {FileFormat::tiff, "TIFF", ".tif .tiff", "8-bit 16-bit 32-bit float", true, false, tiff_if_built},
    {FileFormat::jpeg, "JPEG", ".jpg .jpeg", "8-bit", false, true, jpeg_if_built},
    {FileFormat::exr, "OpenEXR", ".exr", "half float 32-bit", true, false, exr_if_built},
    {FileFormat::bmp, "BMP", ".bmp", "8-bit", true, false, open_bmp},
    {FileFormat::deep_zoom, "Deep Zoom", ".dzi", "8-bit", true, false, open_deep_zoom},
    {FileFormat::raw, "raw", ".raw", "8-bit 16-bit 32-bit half float", true, true, open_raw},
}};

std::string_view name_of(Sample sample) {
    constexpr std::array<std::string_view, 5> names{"8-bit", "16-bit", "32-bit", "half", "float"};
    return names.at(static_cast<std::size_t>(sample));
}

template <typename Predicate>
std::string extensions_where(Predicate wanted) {
    std::vector<std::string_view> found;
    for (const Format& format : formats) {
        if (format.open != nullptr && wanted(format)) found.push_back(format.extensions.substr(0, 4));
    }
    return fmt::to_string(fmt::join(found, ", "));
}

void check_abilities(const Format& format, const std::filesystem::path& path, PixelFormat pixels) {
    if (format.open == nullptr) {
        fail(ErrorCode::unsupported, "this build of mural cannot write {}, as its library was missing",
             format.name);
    }
    const auto holds_samples = [&](const Format& other) {
        return has_word(other.samples, name_of(pixels.sample));
    };
    if (!holds_samples(format)) {
        fail(ErrorCode::unsupported, "{} cannot hold {} samples: use one of {}", format.name,
             name_of(pixels.sample), extensions_where(holds_samples));
    }
    if (pixels.has_alpha() && !format.has_alpha) {
        fail(ErrorCode::unsupported, "{} cannot hold a transparent background: use one of {}", format.name,
             extensions_where([](const Format& other) { return other.has_alpha; }));
    }
    if (!format.can_stream && is_stream(path)) {
        fail(ErrorCode::unsupported, "{} cannot go to a pipe or to standard output: use one of {}",
             format.name, extensions_where([](const Format& other) { return other.can_stream; }));
    }
}

void check_options(const Format& format, const FileOptions& options) {
    constexpr double highest_dpi = 65535;  // JPEG's field is the narrowest.
    constexpr int most_threads = 1024;
    if (options.quality && format.id != FileFormat::jpeg && format.id != FileFormat::deep_zoom) {
        fail(ErrorCode::invalid_argument, "{} is lossless: a quality is for JPEG and Deep Zoom", format.name);
    }
    if (options.quality && (*options.quality < 1 || *options.quality > 100)) {
        fail(ErrorCode::invalid_argument, "the quality {} is not between 1 and 100", *options.quality);
    }
    if (options.pyramid && format.id != FileFormat::tiff && format.id != FileFormat::deep_zoom) {
        fail(ErrorCode::invalid_argument, "{} has no pyramid: use .tif or .dzi", format.name);
    }
    if (options.dpi != 0 && !(options.dpi >= 1 && options.dpi <= highest_dpi)) {
        fail(ErrorCode::invalid_argument, "{} dpi is not between 1 and {}", options.dpi, highest_dpi);
    }
    if (options.threads < 0 || options.threads > most_threads) {
        fail(ErrorCode::invalid_argument, "the number of threads must be between 0 and {}, not {}",
             most_threads, options.threads);
    }
}

PixelFormat as_stored(PixelFormat pixels) {
    if (pixels.has_alpha()) return {Channels::rgba, pixels.sample, Alpha::straight, pixels.space};
    return {pixels.channel_count() == 1 ? Channels::gray : Channels::rgb, pixels.sample, Alpha::none,
            pixels.space};
}

}  // namespace

FileFormat file_format(const std::filesystem::path& path, const FileOptions& options) {
    if (options.format) return *options.format;
    if (path == "-") return FileFormat::png;
    const std::string extension = lower_case(text(path.extension()));
    for (const Format& format : formats) {
        if (!extension.empty() && has_word(format.extensions, extension)) return format.id;
    }
    fail(ErrorCode::unsupported, "'{}' has {}: use one of {}", text(path),
         extension.empty() ? "no extension" : "the unknown extension " + extension,
         extensions_where([](const Format&) { return true; }));
}

Sample usual_sample(FileFormat format) {
    return format == FileFormat::exr ? Sample::f16 : Sample::u8;
}

std::unique_ptr<ImageSink> open_image(const std::filesystem::path& path, Size size, PixelFormat pixels,
                                      const FileOptions& options) {
    const Format& format = formats.at(static_cast<std::size_t>(file_format(path, options)));
    check_image_size(size);
    check_abilities(format, path, pixels);
    check_options(format, options);
    return format.open({path, size, as_stored(pixels), options});
}

void write_image(const std::filesystem::path& path, ImageView image, const FileOptions& options) {
    const std::unique_ptr<ImageSink> sink = open_image(path, image.size, image.format, options);
    sink->write(image);
    sink->finish();
}

}  // namespace mural
