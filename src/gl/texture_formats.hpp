#pragma once

#include <mural/texture.hpp>

#include "gl/functions.hpp"

namespace mural {

struct FormatTraits {
    std::string_view name;
    GLenum internal_format;
    GLenum format;
    GLenum type;
    PixelFormat pixels;

    [[nodiscard]] bool has_stencil() const { return format == GL_DEPTH_STENCIL; }
    [[nodiscard]] bool is_depth() const { return format == GL_DEPTH_COMPONENT || has_stencil(); }
    [[nodiscard]] bool is_integer() const { return format == GL_RED_INTEGER; }
};

inline const FormatTraits& traits_of(TextureFormat format) {
    constexpr auto color = [](Sample sample, ColorSpace space) {
        return PixelFormat{Channels::rgba, sample, Alpha::straight, space};
    };
    constexpr auto data = [](Sample sample) {
        return PixelFormat{Channels::gray, sample, Alpha::none, ColorSpace::data};
    };
    static constexpr std::array<FormatTraits, 10> table{{
        {"RGBA8", GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, color(Sample::u8, ColorSpace::srgb)},
        {"SRGB8_ALPHA8", GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, color(Sample::u8, ColorSpace::srgb)},
        {"RGBA16", GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, color(Sample::u16, ColorSpace::srgb)},
        {"RGBA16F", GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, color(Sample::f16, ColorSpace::linear)},
        {"RGBA32F", GL_RGBA32F, GL_RGBA, GL_FLOAT, color(Sample::f32, ColorSpace::linear)},
        {"R32F", GL_R32F, GL_RED, GL_FLOAT, data(Sample::f32)},
        {"R32UI", GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, data(Sample::u32)},
        {"DEPTH24", GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, data(Sample::f32)},
        {"DEPTH32F", GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, data(Sample::f32)},
        {"DEPTH24_STENCIL8", GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, data(Sample::f32)},
    }};
    return table.at(static_cast<std::size_t>(format));
}

}  // namespace mural
