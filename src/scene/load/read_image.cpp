#include "core/fail.hpp"
#include "core/text.hpp"
#include "scene/load/assets.hpp"

#include <ImfRgbaFile.h>
#include <spng.h>
#include <stb/stb_image.h>
#include <turbojpeg.h>

namespace mural::scene {
namespace {

void check_size(Size size) {
    if (std::max(size.width, size.height) > max_texture_side) {
        fail(ErrorCode::too_large, "it has {} pixels, and the limit is {} a side", size, max_texture_side);
    }
}

Image read_exr(const std::filesystem::path& path) try {
    Imf::RgbaInputFile file(text(path).c_str());
    const Imath::Box2i window = file.dataWindow();
    const Size size{window.size().x + 1, window.size().y + 1};
    check_size(size);
    Image image(size, {Channels::rgba, Sample::f16, Alpha::premultiplied, ColorSpace::linear});
    auto* first = reinterpret_cast<Imf::Rgba*>(image.view().data);
    file.setFrameBuffer(first - window.min.x - std::ptrdiff_t{window.min.y} * size.width, 1, size.width);
    file.readPixels(window.min.y, window.max.y);
    return image;
} catch (const Iex::BaseExc& error) {
    fail(ErrorCode::io, "{}", error.what());
}

/// Three times as fast as stb's decoder.
Image decode_jpeg(const unsigned char* data, int length) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int status) {
        // Cameras write harmless oddities, which are warnings. So is a file that ends early.
        const std::string problem = status != 0 ? tjGetErrorStr2(decoder.get()) : "";
        if (status != 0 &&
            (tjGetErrorCode(decoder.get()) == TJERR_FATAL || lower_case(problem).contains("premature"))) {
            fail(ErrorCode::io, "it is damaged ({})", problem);
        }
    };
    Size size;
    int unused = 0;
    check(tjDecompressHeader3(decoder.get(), data, length, &size.width, &size.height, &unused, &unused));
    check_size(size);
    if (size.empty()) fail(ErrorCode::io, "it has no pixels");
    Image image(size, {.alpha = Alpha::straight});
    check(tjDecompress2(decoder.get(), data, length, image.view().data, size.width, 0, size.height, TJPF_RGBA,
                        TJFLAG_LIMITSCANS));
    return image;
}

/// Faster than stb's decoder too, and it needs no copy.
Image decode_png(std::string_view bytes) {
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32),
                                                                 spng_ctx_free);
    if (!decoder) throw std::bad_alloc();
    const auto check = [](int status) {
        if (status != 0) fail(ErrorCode::io, "it is damaged ({})", spng_strerror(status));
    };
    spng_ihdr header{};
    check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
    check(spng_get_ihdr(decoder.get(), &header));
    const Size size{static_cast<int>(header.width), static_cast<int>(header.height)};
    check_size(size);
    Image image(size, {.alpha = Alpha::straight});
    check(spng_decode_image(decoder.get(), image.view().data, 4 * size.area(), SPNG_FMT_RGBA8,
                            SPNG_DECODE_TRNS));
    return image;
}

}  // namespace

std::optional<Image> decode_image(std::string_view bytes) {
    if (bytes.size() > INT32_MAX) fail(ErrorCode::too_large, "the file has more than 2 GB");
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto length = static_cast<int>(bytes.size());
    if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(data, length);
    if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
    Size size;
    int channels = 0;
    if (stbi_info_from_memory(data, length, &size.width, &size.height, &channels) == 0) return std::nullopt;
    check_size(size);

    const bool radiance = stbi_is_hdr_from_memory(data, length) != 0;
    const std::unique_ptr<void, void (*)(void*)> pixels(
        radiance ? static_cast<void*>(
                       stbi_loadf_from_memory(data, length, &size.width, &size.height, &channels, 4))
                 : stbi_load_from_memory(data, length, &size.width, &size.height, &channels, 4),
        stbi_image_free);
    if (!pixels)
        fail(ErrorCode::io, "it is damaged or too large to decode ({})", or_empty(stbi_failure_reason()));

    PixelFormat format{.alpha = Alpha::straight};
    if (radiance) format = {Channels::rgba, Sample::f32, Alpha::straight, ColorSpace::linear};
    return Image(ImageView::packed(static_cast<const std::uint8_t*>(pixels.get()), size, format), format);
}

Image read_image(const std::filesystem::path& path) try {
    if (lower_case(text(path.extension())) == ".exr") return read_exr(path);
    std::optional<Image> image = decode_image(read_file(path));
    if (!image) fail(ErrorCode::unsupported, "it is no PNG, JPEG, BMP, TGA, GIF, Radiance or OpenEXR file");
    return std::move(*image);
} catch (const Error& error) {
    fail(error.code(), "cannot read '{}': {}", text(path), error.what());
}

}  // namespace mural::scene
