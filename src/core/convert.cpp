#include <mural/pixels.hpp>

#include "core/fail.hpp"
#include "core/simd.hpp"
#include "core/srgb.hpp"

#include <glm/gtc/packing.hpp>

#include <cstring>
#include <span>

namespace mural {
namespace {

using Byte = std::uint8_t;
using Rgba = std::array<float, 4>;

bool is_reversed(PixelFormat format) {
    return format.channels == Channels::bgr || format.channels == Channels::bgra;
}

template <typename T>
T load(const Byte* row, int index) {
    T value;
    std::memcpy(&value, row + sizeof(T) * index, sizeof(T));
    return value;
}

template <typename T>
void store(Byte* row, int index, T value) {
    std::memcpy(row + sizeof(T) * index, &value, sizeof(T));
}

/// What must happen to the values themselves, in this order.
struct Steps {
    bool unpremultiply = false;
    bool decode = false;
    bool encode = false;
    bool premultiply = false;

    Steps(PixelFormat from, PixelFormat to)
        : decode(from.space == ColorSpace::srgb && to.space == ColorSpace::linear),
          encode(from.space == ColorSpace::linear && to.space == ColorSpace::srgb) {
        if (!from.has_alpha() || !to.has_alpha()) return;
        if (from.alpha == to.alpha && !decode && !encode) return;
        unpremultiply = from.alpha == Alpha::premultiplied;
        premultiply = to.alpha == Alpha::premultiplied;
    }

    [[nodiscard]] bool any() const { return unpremultiply || decode || encode || premultiply; }
};

// Short cuts for the conversions that every pixel of a large export goes through.

MURAL_VECTORISED void drop_fourth_byte(const Byte* __restrict from, Byte* __restrict to, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t c = 0; c < 3; ++c) to[3 * i + c] = from[4 * i + c];
    }
}

MURAL_VECTORISED void drop_fourth_byte_and_reverse(const Byte* __restrict from, Byte* __restrict to,
                                                   std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t c = 0; c < 3; ++c) to[3 * i + c] = from[4 * i + 2 - c];
    }
}

MURAL_VECTORISED bool is_clear_or_solid(const Byte* pixels, int count) {
    std::uint32_t partial = 0;
    for (int i = 0; i < count; ++i) partial |= (pixels[4 * i + 3] + 1U) & 0xFEU;
    return partial == 0;
}

template <typename T>
void reorder(const Byte* from, PixelFormat source, Byte* to, PixelFormat destination, int count, T opaque) {
    const int in = source.channel_count();
    const int out = destination.channel_count();
    const int red = is_reversed(source) == is_reversed(destination) ? 0 : 2;
    const bool keep_alpha = source.has_alpha() && destination.has_alpha();
    for (int i = 0; i < count; ++i) {
        store(to, out * i, load<T>(from, in * i + red));
        store(to, out * i + 1, load<T>(from, in * i + 1));
        store(to, out * i + 2, load<T>(from, in * i + 2 - red));
        if (out == 4) store(to, 4 * i + 3, keep_alpha ? load<T>(from, 4 * i + 3) : opaque);
    }
}

/// Moves colour channels about without touching their values.
void reorder(const Byte* from, PixelFormat source, Byte* to, PixelFormat destination, int count) {
    switch (source.sample) {
        case Sample::u8:
            if (source.channel_count() == 4 && destination.channel_count() == 3) {
                if (is_reversed(source) == is_reversed(destination)) return drop_fourth_byte(from, to, count);
                return drop_fourth_byte_and_reverse(from, to, count);
            }
            return reorder<Byte>(from, source, to, destination, count, 0xFF);
        case Sample::u16: return reorder<std::uint16_t>(from, source, to, destination, count, 0xFFFF);
        case Sample::f16: return reorder(from, source, to, destination, count, glm::packHalf1x16(1));
        default: return reorder<float>(from, source, to, destination, count, 1);
    }
}

// The general way: through floats, a few pixels at a time.

template <typename T, typename ToFloat, typename AlphaToFloat>
void load_as(const Byte* from, PixelFormat format, std::span<Rgba> to, ToFloat color, AlphaToFloat alpha) {
    const int channels = format.channel_count();
    const int green = channels == 1 ? 0 : 1;
    const int red = is_reversed(format) ? 2 : 0;
    const int blue = 2 * green - red;
    const bool has_alpha = format.has_alpha();
    for (Rgba& pixel : to) {
        pixel = {color(load<T>(from, red)), color(load<T>(from, green)), color(load<T>(from, blue)),
                 has_alpha ? alpha(load<T>(from, 3)) : 1.0F};
        from += sizeof(T) * channels;
    }
}

template <typename T, typename FromFloat, typename AlphaFromFloat>
void store_as(std::span<const Rgba> from, PixelFormat format, Byte* to, FromFloat color,
              AlphaFromFloat alpha) {
    const int channels = format.channel_count();
    const int red = is_reversed(format) ? 2 : 0;
    const bool has_alpha = format.has_alpha();
    for (const Rgba& pixel : from) {
        store<T>(to, red, color(pixel[0]));
        if (channels > 1) {
            store<T>(to, 1, color(pixel[1]));
            store<T>(to, 2 - red, color(pixel[2]));
        }
        if (channels == 4) store<T>(to, 3, alpha(has_alpha ? pixel[3] : 1.0F));
        to += sizeof(T) * channels;
    }
}

constexpr auto unchanged = [](float value) { return value; };
constexpr auto from_half = [](std::uint16_t value) { return glm::unpackHalf1x16(value); };
constexpr auto to_half = [](float value) { return glm::packHalf1x16(value); };
template <int Max>
constexpr auto from_unit = [](int value) { return static_cast<float>(value) * (1.0F / Max); };
template <int Max>
constexpr auto to_unit = [](float value) { return quantise(value, Max); };

void load_pixels(const Byte* from, PixelFormat format, std::span<Rgba> to, bool decode_bytes) {
    if (decode_bytes) {
        const auto decode = [&tables = SrgbTables::get()](Byte value) { return tables.decode_byte(value); };
        return load_as<Byte>(from, format, to, decode, from_unit<255>);
    }
    switch (format.sample) {
        case Sample::u8: return load_as<Byte>(from, format, to, from_unit<255>, from_unit<255>);
        case Sample::u16: return load_as<std::uint16_t>(from, format, to, from_unit<65535>, from_unit<65535>);
        case Sample::f16: return load_as<std::uint16_t>(from, format, to, from_half, from_half);
        default: return load_as<float>(from, format, to, unchanged, unchanged);
    }
}

void store_pixels(std::span<const Rgba> from, PixelFormat format, Byte* to, bool encode_bytes) {
    if (encode_bytes) {
        const auto encode = [&tables = SrgbTables::get()](float value) { return tables.encode_byte(value); };
        return store_as<Byte>(from, format, to, encode, to_unit<255>);
    }
    switch (format.sample) {
        case Sample::u8: return store_as<Byte>(from, format, to, to_unit<255>, to_unit<255>);
        case Sample::u16: return store_as<std::uint16_t>(from, format, to, to_unit<65535>, to_unit<65535>);
        case Sample::f16: return store_as<std::uint16_t>(from, format, to, to_half, to_half);
        default: return store_as<float>(from, format, to, unchanged, unchanged);
    }
}

template <typename Change>
void change_colors(std::span<Rgba> pixels, Change change) {
    for (Rgba& pixel : pixels) {
        for (int c = 0; c < 3; ++c) pixel[c] = change(pixel[c], pixel[3]);
    }
}

void convert_through_floats(const Byte* from, PixelFormat source, Byte* to, PixelFormat destination,
                            std::span<Rgba> pixels, Steps steps) {
    // A byte goes through the curve by one table look-up, unless alpha must be dealt with in between.
    const bool decode_bytes = steps.decode && source.sample == Sample::u8 && !steps.unpremultiply;
    const bool encode_bytes = steps.encode && destination.sample == Sample::u8 && !steps.premultiply;

    load_pixels(from, source, pixels, decode_bytes);
    if (steps.unpremultiply) change_colors(pixels, [](float c, float a) { return a > 0 ? c / a : c; });
    if (steps.decode && !decode_bytes) {
        change_colors(pixels, [&tables = SrgbTables::get()](float c, float) { return tables.decode(c); });
    }
    if (steps.encode && !encode_bytes) {
        change_colors(pixels, [&tables = SrgbTables::get()](float c, float) { return tables.encode(c); });
    }
    if (steps.premultiply) change_colors(pixels, [](float c, float a) { return c * a; });
    store_pixels(pixels, destination, to, encode_bytes);
}

void narrow_labels(const Byte* from, Byte* to, int count) {
    for (int i = 0; i < count; ++i) {
        const auto label = load<std::uint32_t>(from, i);
        if (label > 0xFFFF) {
            fail(ErrorCode::too_large, "the ID {} does not fit in 16 bits: write a .tif or .exr file", label);
        }
        store(to, i, static_cast<std::uint16_t>(label));
    }
}

void convert_row(const Byte* from, PixelFormat source, Byte* to, PixelFormat destination, int width) {
    const Steps steps(source, destination);
    const bool same_samples = source.sample == destination.sample;
    const bool same_layout = same_samples && source.channels == destination.channels &&
                             (source.has_alpha() || !destination.has_alpha());
    const bool has_labels = source.sample == Sample::u32 || destination.sample == Sample::u32;

    if (same_layout && (has_labels || !steps.any())) {
        std::memcpy(to, from, source.row_bytes(width));
    } else if (has_labels) {
        if (destination.sample != Sample::u16 || source.channels != destination.channels) {
            fail(ErrorCode::invalid_argument, "32-bit labels convert only to 16-bit or 32-bit labels");
        }
        narrow_labels(from, to, width * source.channel_count());
    } else if (same_samples && !steps.any() && source.channel_count() > 1 &&
               destination.channel_count() > 1) {
        reorder(from, source, to, destination, width);
    } else {
        std::array<Rgba, 128> pixels;
        const int chunk = static_cast<int>(pixels.size());
        for (int x = 0; x < width; x += chunk) {
            const int count = std::min(chunk, width - x);
            const Byte* in = from + source.row_bytes(x);
            Byte* out = to + destination.row_bytes(x);
            // Away from outlines alpha is 0 or 1, and dividing by it changes nothing.
            Steps needed = steps;
            if (needed.unpremultiply && source.sample == Sample::u8) {
                needed.unpremultiply = !is_clear_or_solid(in, count);
            }
            if (same_layout && !needed.any()) {
                std::memcpy(out, in, source.row_bytes(count));
            } else {
                convert_through_floats(in, source, out, destination, std::span(pixels).first(count), needed);
            }
        }
    }
}

}  // namespace

void convert_pixels(ImageView source, MutableImageView destination) {
    if (source.size != destination.size) {
        fail(ErrorCode::invalid_argument, "cannot copy {} pixels into {}", source.size, destination.size);
    }
    for (int y = 0; y < source.size.height; ++y) {
        convert_row(source.row(y), source.format, destination.row(y), destination.format, source.size.width);
    }
}

}  // namespace mural
