// The values in an export: colour, alpha, and the depth, normals and IDs beside them.

#include "drawing.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace mural::test {
namespace {

const Vertices slanted{{-0.9F, -0.8F}, {0.9F, -0.3F}, {-0.2F, 0.9F}};

Vertices tinted(Vertices vertices, Color color) {
    for (Vertex& vertex : vertices) vertex.color = color;
    return vertices;
}

class Colors : public GlTest, public testing::WithParamInterface<Transfer> {
protected:
    /// The picture as it comes back from a PNG file.
    Image saved(RenderOptions options, const DrawTile& draw) {
        options.transfer = GetParam();
        render_image(context, folder / "picture.png", options, draw);
        return read_png(folder / "picture.png");
    }

    Shader shader{context};
};

INSTANTIATE_TEST_SUITE_P(, Colors, testing::Values(Transfer::direct, Transfer::buffered),
                         [](const auto& transfer) { return transfer.index == 0 ? "Direct" : "Buffered"; });

TEST_P(Colors, TheValuesThatTheCallbackWritesAreTheValuesInATaggedFile) {
    const Shader ramp(
        context, "void main() { result = vec4(floor(gl_FragCoord.yyy / values.w * 256.0) / 255.0, 1); }");
    for (const int samples : {0, 4}) {
        const Image picture =
            saved({.size = {3, 256}, .samples = samples}, [&](const Tile& tile) { ramp.cover(tile); });
        for (int y = 0; y < 256; ++y) ASSERT_EQ(pixel_at(picture.view(), 2, 255 - y), (Rgba{y, y, y, 255}));
    }
    EXPECT_NE(read_file(folder / "picture.png").find("sRGB"), std::string::npos);
}

TEST_P(Colors, SupersamplingKeepsAFlatColour) {
    const Image picture =
        saved({.size = {5, 5}, .supersample = 3}, [](const Tile&) { clear({0.02F, 0.4F, 0.8F}); });
    EXPECT_EQ(pixel_at(picture.view(), 0, 0), (Rgba{5, 102, 204, 255}));
    EXPECT_EQ(pixel_at(picture.view(), 2, 2), (Rgba{5, 102, 204, 255}));
}

TEST_P(Colors, ShrinkingAveragesInLinearLight) {
    const Shader stripes(context,
                         "void main() { result = vec4(mod(floor(gl_FragCoord.xxx + values.x), 2.0), 1); }");
    const Image picture =
        saved({.size = {9, 9}, .supersample = 2}, [&](const Tile& tile) { stripes.cover(tile); });
    EXPECT_TRUE(near(pixel_at(picture.view(), 4, 4), {188, 188, 188, 255}));
}

TEST_P(Colors, ATransparentBackgroundLeavesNoFringe) {
    const Color orange{0.8F, 0.4F, 0.2F};
    for (const auto& [samples, supersample] : {std::pair{4, 1}, {0, 3}, {4, 2}}) {
        if (supersample == 1 && context.info().max_samples < 4) continue;
        SCOPED_TRACE(10 * samples + supersample);
        const RenderOptions options{.size = {41, 37},
                                    .samples = samples,
                                    .supersample = supersample,
                                    .alpha = Alpha::premultiplied,
                                    .tile = {50, 30}};
        const Image picture = saved(options, [&](const Tile& tile) {
            clear(transparent);
            shader.draw(tinted(slanted, orange), tile.clip_matrix());
        });
        int on_the_edge = 0;
        for (int i = 0; i < 41 * 37; ++i) {
            const Rgba pixel = pixel_at(picture.view(), i % 41, i / 41);
            if (pixel[3] == 0) continue;
            on_the_edge += pixel[3] < 255 ? 1 : 0;
            ASSERT_TRUE(near(pixel, {204, 102, 51, pixel[3]}, 3));
        }
        EXPECT_GT(on_the_edge, 40);
        EXPECT_EQ(pixel_at(picture.view(), 40, 0)[3], 0);
    }
}

TEST_P(Colors, GlassLeavesAnOpaquePictureOpaqueAndATransparentOneItsOwnColour) {
    const auto glass_over = [&](Color background) {
        return [=, this](const Tile&) {
            clear(background);
            glEnable(GL_BLEND);
            glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
            if (background.a == 0)
                glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
            shader.draw(rectangle(-1, -1, 1, 1, 0, {0.8F, 0, 0, 0.5F}));
        };
    };
    for (const int supersample : {1, 2}) {
        const Image opaque = saved({.size = {5, 5}, .supersample = supersample}, glass_over(blue));
        EXPECT_EQ(opaque.format().channels, Channels::rgb);
        EXPECT_TRUE(near(pixel_at(opaque.view(), 2, 2), {102, 0, 127, 255}));
        const Image cut_out =
            saved({.size = {5, 5}, .supersample = supersample, .alpha = Alpha::premultiplied},
                  glass_over(transparent));
        EXPECT_TRUE(near(pixel_at(cut_out.view(), 2, 2), {204, 0, 0, 128}, 2));
    }
}

TEST_P(Colors, StraightAlphaIsSavedAsItIs) {
    const Image picture = saved({.size = {5, 5}, .supersample = 2, .alpha = Alpha::straight},
                                [](const Tile&) { clear({0.8F, 0.4F, 0, 0.2F}); });
    EXPECT_EQ(pixel_at(picture.view(), 2, 2), (Rgba{204, 102, 0, 51}));
}

TEST_P(Colors, DeepSamplesKeepTheirPrecisionAndRange) {
    NEEDS_MODERN_GL();
    for (const int supersample : {1, 2}) {
        RenderOptions options{.size = {7, 3}, .supersample = supersample, .sample = Sample::u16};
        const auto draw = [](const Tile&) { clear({12'345.0F / 65'535, 0, 1}); };
        if (has_16_bit_color()) {
            EXPECT_NEAR(sample_at<std::uint16_t>(saved(options, draw).view(), 6, 2), 12'345, 2);
        } else {
            EXPECT_FAILS(unsupported, "RGBA16", saved(options, draw));
        }

        options.transfer = GetParam();
        for (const Sample sample : {Sample::f16, Sample::f32}) {
            options.sample = sample;
            MemorySink sink(options.size, {Channels::rgb, Sample::f32, Alpha::none, ColorSpace::linear});
            render_image(context, sink, options, [](const Tile&) { clear({0.25F, 0, 40}); });
            EXPECT_NEAR(sample_at<float>(sink.image().view(), 6, 2, 0), 0.25, 1e-3);
            EXPECT_NEAR(sample_at<float>(sink.image().view(), 6, 2, 2), 40, 0.05);
        }
    }
}

TEST_P(Colors, TheSrgbSwitchActsAsInTheHostsFramebuffer) {
    NEEDS_MODERN_GL();
    const auto draw = [&](const Tile&) {
        if (context.info().api != Api::es) glEnable(GL_FRAMEBUFFER_SRGB);
        shader.draw(rectangle(-1, -1, 1, 1, 0, {0.5F, 0, 1}));
    };
    const auto exported_red = [&](const Context& from, int samples) {
        const RenderOptions options{
            .size = {4, 4}, .samples = samples, .supersample = 1 + samples / 4, .transfer = GetParam()};
        return pixel_at(render(from, options, draw).view(), 1, 1)[0];
    };
    EXPECT_NEAR(exported_red(context, 0), context.info().api == Api::es ? 128 : 188, 1);

    const Context guest = Context::adopt_current();
    const auto expect_as_on_screen = [&] {
        draw({});
        const int on_screen = gl_pixel(0, 0)[0];
        EXPECT_NEAR(exported_red(guest, 0), on_screen, 1);
        EXPECT_NEAR(exported_red(guest, 4), on_screen, 1);
        return on_screen;
    };
    expect_as_on_screen();
    for (const auto& [format, expected] :
         {std::pair{TextureFormat::rgba8, 128}, {TextureFormat::srgba8, 188}}) {
        RenderTarget screen(context, {{4, 4}, {format}});
        const Pass pass(screen);
        EXPECT_NEAR(expect_as_on_screen(), expected, 1);
    }
}

TEST_P(Colors, APreviewIsASmallCopyFromTheSamePass) {
    int calls = 0;
    saved({.size = {200, 100}, .preview = folder / "small.png", .preview_size = 20, .tile = {100, 50}},
          [&](const Tile& tile) {
              ++calls;
              clear(blue);
              shader.draw(rectangle(-1, 0, 0, 1, 0, red), tile.clip_matrix());
          });
    const Image small = read_png(folder / "small.png");
    EXPECT_EQ(calls, 4);
    ASSERT_EQ(small.size(), (Size{20, 10}));
    EXPECT_EQ(pixel_at(small.view(), 8, 3), bytes_of(red));
    EXPECT_EQ(pixel_at(small.view(), 11, 6), bytes_of(blue));
}

/// A near triangle with the ID 7 before a far wall with the ID 60,000, which fills the lower half.
class LayerOutputs : public GlTest {
protected:
    static constexpr Size size{61, 43};

    void SetUp() override { NEEDS_MODERN_GL(); }

    void export_scene(RenderOptions options, const MatrixD& projection, const Layers& layers) {
        const Shader shader(context, R"(
            layout(location = 1) out vec4 normal;
            layout(location = 2) out uint id;
            void main() { result = tint; normal = vec4(-0.6, 0.0, 0.8, 1.0); id = uint(values.x); })");
        options.size = size;
        options.tile = {29, 31};
        options.layers = layers;
        options.layers.projection = projection;
        render_image(context, folder / "color.png", options, [&](const Tile& tile) {
            const MatrixD exact = tile.crop(projection);
            Matrix matrix;
            std::ranges::copy(exact, matrix.begin());
            clear({0.3F, 0.6F, 0.9F});
            glEnable(GL_DEPTH_TEST);
            shader.set_values({7});
            shader.draw({{-0.7F, -0.6F, -2.5F, red}, {0.8F, -0.4F, -2.5F, red}, {0.1F, 0.7F, -2.5F, red}},
                        matrix);
            shader.set_values({60'000});
            shader.draw(rectangle(-20, -20, 20, 0, -8.125F, green), matrix);
        });
    }

    const Frustum frustum{-1, 1, -1, 1, 1, 20};
};

TEST_F(LayerOutputs, HoldSceneUnitsAndAreNeverBlendedAtEdges) {
    for (const auto& [samples, supersample] : {std::pair{0, 1}, {4, 1}, {0, 2}}) {
        SCOPED_TRACE(10 * samples + supersample);
        MemorySink depth(size, depth_pixels);
        MemorySink normals(size, {Channels::rgb, Sample::f32, Alpha::none, ColorSpace::data});
        MemorySink ids(size, pixel_format(TextureFormat::r32ui));
        export_scene({.samples = samples, .supersample = supersample},
                     samples == 0 ? frustum.perspective_matrix() : frustum.orthographic_matrix(),
                     {depth, normals, ids});

        std::set<std::uint32_t> seen;
        for (int i = 0; i < size.area(); ++i) {
            const int x = i % size.width;
            const int y = i / size.width;
            const auto id = sample_at<std::uint32_t>(ids.image().view(), x, y);
            seen.insert(id);
            ASSERT_NEAR(sample_at<float>(depth.image().view(), x, y),
                        id == 0   ? 0
                        : id == 7 ? 2.5
                                  : 8.125,
                        1e-4);
            ASSERT_EQ(sample_at<float>(normals.image().view(), x, y), id == 0 ? 0 : -0.6F);
        }
        EXPECT_EQ(seen, (std::set<std::uint32_t>{0, 7, 60'000}));
        EXPECT_EQ(sample_at<std::uint32_t>(ids.image().view(), 0, 0), 0U);
        EXPECT_EQ(pixel_at(read_png(folder / "color.png").view(), 30, 21), bytes_of(red));
    }
}

TEST_F(LayerOutputs, DepthFollowsTheHostsClipControl) {
    SKIP_UNLESS(context.has_extension("GL_ARB_clip_control"), "the driver has no glClipControl");
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    MemorySink depth(size, depth_pixels);
    export_scene({}, frustum.perspective_matrix(), {depth});
    EXPECT_NEAR(sample_at<float>(depth.image().view(), 0, 42), 8.125, 1e-4);
}

TEST_F(LayerOutputs, EachCanBeSavedAloneToAFile) {
    const MatrixD projection = frustum.perspective_matrix();
    export_scene({}, projection, {.depth = folder / "depth.tif"});
    export_scene({}, projection, {.normals = folder / "normals.png"});
    export_scene({.transfer = Transfer::buffered}, projection, {.ids = folder / "ids.png"});

    EXPECT_NEAR(sample_at<float>(read_with_vips(folder / "depth.tif").view(), 30, 21), 2.5, 1e-4);
    const Image normals = read_png(folder / "normals.png");
    EXPECT_NEAR(sample_at<std::uint16_t>(normals.view(), 30, 21, 0), 0.2 * 65'535, 1);
    EXPECT_NEAR(sample_at<std::uint16_t>(normals.view(), 30, 21, 2), 0.9 * 65'535, 1);
    EXPECT_EQ(sample_at<std::uint16_t>(read_png(folder / "ids.png").view(), 0, 42), 60'000);
}

}  // namespace
}  // namespace mural::test
