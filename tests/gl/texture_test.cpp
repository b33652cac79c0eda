#include "drawing.hpp"

#include <cstring>

namespace mural::test {
namespace {

using Textures = GlTest;

/// Its first row is red and its second is `second`.
Texture two_rows(const Context& context, Rgba second, TextureFormat format = TextureFormat::rgba8) {
    Texture texture(context, {.size = {1, 2}, .format = format});
    const TextureLock lock = texture.lock(LockMode::write_discard);
    std::copy_n(bytes_of(red).begin(), 4, lock.data());
    std::copy_n(second.begin(), 4, lock.data() + lock.pitch());
    return texture;
}

TEST_F(Textures, WhatALockWritesIsReadBackExactlyInEveryColourFormat) {
    std::vector formats{TextureFormat::rgba8, TextureFormat::srgba8};
    if (has_16_bit_color()) formats.push_back(TextureFormat::rgba16);
    if (is_modern()) {
        formats.insert(formats.end(), {TextureFormat::rgba16f, TextureFormat::rgba32f, TextureFormat::r32f,
                                       TextureFormat::r32ui});
    }
    for (const TextureFormat format : formats) {
        SCOPED_TRACE(static_cast<int>(format));
        Texture texture(context, {.size = {7, 5}, .format = format});
        // Bytes in this range make ordinary numbers as halves and as floats, some of them above 1.
        const auto byte_at = [](std::size_t x, int y) { return 0x20 + (x * 5 + y * 11) % 0x30; };
        {
            const TextureLock lock = texture.lock(LockMode::write_discard);
            ASSERT_EQ(lock.view().format, pixel_format(format));
            for (int y = 0; y < 5; ++y) {
                for (std::size_t x = 0; x < lock.view().row_bytes(); ++x)
                    lock.data()[y * lock.pitch() + x] = byte_at(x, y);
            }
        }
        const TextureLock lock = texture.lock(LockMode::read_only, {0, 1, 7, 4});
        for (int y = 0; y < 4; ++y) {
            for (std::size_t x = 0; x < lock.view().row_bytes(); ++x)
                ASSERT_EQ(lock.view().row(y)[x], byte_at(x, y + 1)) << x << ", " << y;
        }
    }
}

TEST_F(Textures, ALockOnARectangleChangesOnlyThat) {
    Texture texture(context, {.size = {9, 7}});
    flood(texture, blue);
    texture.lock(LockMode::read_write, {3, 2, 3, 2}).view().pixel(2, 1)[0] = 255;
    std::memset(texture.lock(LockMode::write_discard, {0, 6, 1, 1}).data(), 255, 4);

    for (int y = 0; y < 7; ++y) {
        for (int x = 0; x < 9; ++x) {
            const Color expected = x == 5 && y == 3 ? Color{1, 0, 1} : x == 0 && y == 6 ? white : blue;
            EXPECT_EQ(texel(texture, x, y), bytes_of(expected)) << x << ", " << y;
        }
    }
}

TEST_F(Textures, NothingIsSentByAReadOnlyLockOrWhileAnExceptionLeaves) {
    Texture texture(context, {.size = {1, 1}});
    flood(texture, blue);
    texture.lock(LockMode::read_only).data()[0] = 255;
    const auto fail_halfway = [&] {
        const TextureLock lock = texture.lock(LockMode::read_write);
        lock.data()[1] = 255;
        throw std::runtime_error("halfway");
    };
    EXPECT_THROW(fail_halfway(), std::runtime_error);
    EXPECT_EQ(texel(texture, 0, 0), bytes_of(blue));
}

TEST_F(Textures, EachDrawSeesTheFrameThatWasWrittenBeforeIt) {
    Texture texture(context, {.size = {16, 16}});
    RenderTarget screen(context, {.size = {8, 1}});
    const Pass pass(screen);
    const auto color_of = [](int frame) { return Color{static_cast<float>(frame) / 15, 1, 0}; };
    for (int frame = 0; frame < 8; ++frame) {
        flood(texture, color_of(frame));
        draw_texture(texture, {frame, 0, 1, 1});
    }
    for (int frame = 0; frame < 8; ++frame) EXPECT_EQ(gl_pixel(frame, 0), bytes_of(color_of(frame)));
}

TEST_F(Textures, ManualMipmapsAreLockedLevelByLevel) {
    Texture texture(context, {.size = {13, 4}, .mipmaps = Mipmaps::manual});
    EXPECT_EQ(texture.levels(), 4);
    EXPECT_EQ(texture.size(1), (Size{6, 2}));
    EXPECT_EQ(texture.size(3), (Size{1, 1}));
    flood(texture, green, 1);
    flood(texture, red, 0);
    EXPECT_EQ(texel(texture, 5, 1, 1), bytes_of(green));
    EXPECT_EQ(texel(texture, 12, 3, 0), bytes_of(red));
}

TEST_F(Textures, AutomaticMipmapsFollowEachWriteWithOrWithoutFramebuffers) {
    for (const bool framebuffers : {true, false}) {
        const Context made = Context::headless(on_driver({.features = {.framebuffers = framebuffers}}));
        Texture texture(made, {.size = {8, 8}, .mipmaps = Mipmaps::automatic});
        for (const Color color : {red, blue}) {
            flood(texture, color);
            EXPECT_EQ(texel(texture, 0, 0, 3), bytes_of(color));
        }
    }
}

TEST_F(Textures, UsageAndSizeAreCheckedAtCreation) {
    const int limit = context.info().max_texture_size;
    EXPECT_FAILS(invalid_argument, "empty", Texture(context, {.size = {0, 4}}));
    EXPECT_FAILS(invalid_argument, "empty", Texture(context, {{-1, 4}, {}, {}, Mipmaps::manual}));
    EXPECT_FAILS(too_large, std::to_string(limit), Texture(context, {.size = {limit + 1, 1}}));
    EXPECT_FAILS(invalid_argument, "`write`", Texture(context, {{4, 4}, TextureFormat::depth24}));
    EXPECT_FAILS(invalid_argument, "filtered",
                 Texture(context, {{4, 4}, TextureFormat::r32ui, {}, Mipmaps::automatic}));
}

TEST_F(Textures, ALockMustSuitTheUsageAndLieInsideTheLevel) {
    Texture readable(context, {.size = {4, 4}, .usage = {.read = true}});
    Texture writable(context, {.size = {4, 4}, .usage = {.write = true}});
    EXPECT_FAILS(invalid_argument, "`write`", readable.lock(LockMode::read_write));
    EXPECT_FAILS(invalid_argument, "`read`", writable.lock(LockMode::read_write));
    EXPECT_FAILS(invalid_argument, "no level 1", readable.lock(LockMode::read_only, {}, 1));
    for (const Rect rect :
         {Rect{1, 0, 4, 4}, Rect{-1, 0, 2, 2}, Rect{1, 1, 0, 0}, Rect{1, 1, INT32_MAX, 1}}) {
        EXPECT_FAILS(invalid_argument, "cannot lock", readable.lock(LockMode::read_only, rect));
    }
}

TEST_F(Textures, OnlyOneLockIsOpenAtATime) {
    Texture texture(context, {.size = {4, 4}});
    TextureLock first = texture.lock(LockMode::read_write);
    TextureLock moved = std::move(first);
    EXPECT_FAILS(in_use, "already locked", texture.lock(LockMode::read_only));
    moved.unlock();
    EXPECT_EQ(moved.data(), nullptr);
    EXPECT_NE(texture.lock(LockMode::read_only).data(), nullptr);
}

TEST_F(Textures, TheHostsTextureIsBorrowedAndNeverDeleted) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    const std::array<std::uint8_t, 8> pixels{255, 0, 0, 255, 0, 255, 0, 255};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    {
        Texture borrowed = Texture::borrow(context, name, {.size = {2, 1}});
        EXPECT_EQ(texel(borrowed, 1, 0), bytes_of(green));
        flood(borrowed, blue);
    }
    Texture again = Texture::borrow(context, name, {.size = {2, 1}});
    EXPECT_EQ(texel(again, 1, 0), bytes_of(blue));

    EXPECT_FAILS(invalid_argument, "not the name", Texture::borrow(context, 0, {.size = {2, 1}}));
    EXPECT_FAILS(invalid_argument, "not the name", Texture::borrow(context, name + 50, {.size = {2, 1}}));
}

TEST_F(Textures, OneCannotBeBorrowedAtAnotherSize) {
    SKIP_UNLESS(driver().name != "gles_3_0", "OpenGL ES 3.0 cannot tell a texture's size");
    const Texture texture(context, {.size = {2, 1}});
    EXPECT_FAILS(invalid_argument, "not 3 x 1", Texture::borrow(context, texture.name(), {.size = {3, 1}}));
}

TEST_F(Textures, ABindingLastsForItsScopeAndLeavesTheActiveUnitToTheHost) {
    const Texture texture(context, {.size = {1, 1}});
    {
        const TextureBinding binding = texture.bind(3);
        EXPECT_EQ(gl_integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
        glActiveTexture(GL_TEXTURE3);
        EXPECT_EQ(gl_integer(GL_TEXTURE_BINDING_2D), static_cast<int>(texture.name()));
    }
    EXPECT_EQ(gl_integer(GL_ACTIVE_TEXTURE), GL_TEXTURE3);
    EXPECT_EQ(gl_integer(GL_TEXTURE_BINDING_2D), 0);
    EXPECT_FAILS(invalid_argument, "no texture unit", texture.bind(-1));
    EXPECT_FAILS(invalid_argument, "no texture unit", texture.bind(100'000));
}

class DrawTexture : public GlTest {
protected:
    RenderTarget screen{context, {.size = {6, 6}}};
    Pass pass{screen, {.color = blue}};
};

TEST_F(DrawTexture, CoversItsRectangleOnlyAndFlipsOnRequest) {
    const Texture texture = two_rows(context, bytes_of(green));
    draw_texture(texture, {1, 2, 2, 2});
    draw_texture(texture, {4, 2, 1, 2}, {.flip = true});
    EXPECT_EQ(gl_pixel(1, 2), bytes_of(red));
    EXPECT_EQ(gl_pixel(2, 3), bytes_of(green));
    EXPECT_EQ(gl_pixel(4, 2), bytes_of(green));
    EXPECT_EQ(gl_pixel(4, 3), bytes_of(red));
    for (const auto& [x, y] : {std::pair{0, 2}, {3, 2}, {1, 1}, {1, 4}})
        EXPECT_EQ(gl_pixel(x, y), bytes_of(blue));
}

TEST_F(DrawTexture, BlendsByTheAlphaConvention) {
    const Texture texture = two_rows(context, {0, 100, 0, 128});
    draw_texture(texture, {0, 0, 1, 2});
    draw_texture(texture, {1, 0, 1, 2}, {.alpha = Alpha::straight});
    draw_texture(texture, {2, 0, 1, 2}, {.alpha = Alpha::premultiplied});
    EXPECT_EQ(gl_pixel(0, 1), (Rgba{0, 100, 0, 255}));
    EXPECT_TRUE(near(gl_pixel(1, 1), {0, 50, 127, 255}));
    EXPECT_TRUE(near(gl_pixel(2, 1), {0, 100, 127, 255}));
}

TEST_F(DrawTexture, StaysInsideTheScissorBox) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 2, 6);
    draw_texture(two_rows(context, bytes_of(red)), {0, 0, 6, 6});
    EXPECT_EQ(gl_pixel(1, 3), bytes_of(red));
    EXPECT_EQ(gl_pixel(2, 3), bytes_of(blue));
}

TEST_F(DrawTexture, ShowsAnSrgbTexturesStoredValues) {
    draw_texture(two_rows(context, {20, 128, 200, 255}, TextureFormat::srgba8), {0, 0, 1, 2});
    EXPECT_TRUE(near(gl_pixel(0, 1), {20, 128, 200, 255}));
}

TEST_F(DrawTexture, ShowsDepthAsGray) {
    RenderTarget depth(context, {.size = {2, 2}, .colors = {}, .depth = DepthBuffer::texture});
    {
        const Pass inner(depth, {.depth = 0.2F});
    }
    draw_texture(depth.depth(), {0, 0, 2, 2});
    EXPECT_TRUE(near(gl_pixel(1, 1), {51, 51, 51, 255}));
}

TEST_F(DrawTexture, RefusesWhatItCannotShow) {
    EXPECT_FAILS(in_use, "drawn into", draw_texture(screen.color(), {0, 0, 1, 1}));
    EXPECT_FAILS(too_large, "viewport", draw_texture(Texture(context, {{1, 1}}), {0, 0, 1'000'000, 1}));
    if (!is_modern()) return;
    EXPECT_FAILS(invalid_argument, "integer",
                 draw_texture(Texture(context, {{1, 1}, TextureFormat::r32ui}), {0, 0, 1, 1}));
}

}  // namespace
}  // namespace mural::test
