// The geometry of an export: the tiles must add up to the picture that one large target would hold.

#include "drawing.hpp"

#include <cmath>

namespace mural::test {
namespace {

constexpr Size primes{521, 389};
constexpr Size odd_tile{97, 61};
constexpr double few_pixels = 0.00005;

/// Each pixel holds its own place in the whole picture.
constexpr const char* place_pattern = R"(
    void main() {
        vec2 place = floor(gl_FragCoord.xy + values.xy);
        result = vec4(mod(place.x, 256.0), floor(place.x / 256.0), mod(place.y, 256.0), 255.0) / 255.0;
    })";

testing::AssertionResult shows_places(ImageView picture, Size whole, Rect region) {
    if (picture.size != region.size()) return testing::AssertionFailure() << "it has " << picture.size;
    for (int y = region.y; y < region.y_end(); ++y) {
        for (int x = region.x; x < region.x_end(); ++x) {
            const Rgba expected{x % 256, x / 256, (whole.height - 1 - y) % 256, 255};
            const Rgba actual = pixel_at(picture, x - region.x, y - region.y);
            if (actual != expected) return near(actual, expected, 0) << " at " << x << ", " << y;
        }
    }
    return testing::AssertionSuccess();
}

/// The smallest rectangle around the pixels that are more than half red.
Rect red_bounds(const Image& picture) {
    Rect bounds{picture.size().width, picture.size().height, 0, 0};
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < picture.size().height; ++y) {
        for (int x = 0; x < picture.size().width; ++x) {
            if (pixel_at(picture.view(), x, y)[0] < 128) continue;
            bounds = {std::min(bounds.x, x), std::min(bounds.y, y)};
            right = std::max(right, x + 1);
            bottom = y + 1;
        }
    }
    return {bounds.x, bounds.y, right - bounds.x, bottom - bounds.y};
}

/// The pixels beside a border between tiles that differ by more than two levels.
int differing_on_borders(const Image& a, const Image& b, Size tile) {
    int count = 0;
    for (int y = 0; y < a.size().height; ++y) {
        for (int x = 0; x < a.size().width; ++x) {
            if ((x + 1) % tile.width > 1 && (y + 1) % tile.height > 1) continue;
            count += near(pixel_at(a.view(), x, y), pixel_at(b.view(), x, y), 2) ? 0 : 1;
        }
    }
    return count;
}

class Tiling : public GlTest {
protected:
    /// Draws a red rectangle, given in the clip space of the whole view.
    DrawTile box(float left, float bottom, float right, float top) {
        return [=, this](const Tile& tile) {
            clear(black);
            shader.draw(rectangle(left, bottom, right, top, 0, red), tile.clip_matrix());
        };
    }

    Shader shader{context};
};

class EitherTransfer : public Tiling, public testing::WithParamInterface<Transfer> {
protected:
    Image picture(RenderOptions options, const DrawTile& draw) {
        options.transfer = GetParam();
        return render(context, options, draw);
    }
};

INSTANTIATE_TEST_SUITE_P(, EitherTransfer, testing::Values(Transfer::direct, Transfer::buffered),
                         [](const auto& transfer) { return transfer.index == 0 ? "Direct" : "Buffered"; });

TEST_P(EitherTransfer, APatternRunsUnbrokenAcrossAWidthBeyondTheDriversLimit) {
    const Shader pattern(context, place_pattern);
    const Size size{context.info().max_target_size + 1021, 5};
    render_image(context, folder / "wide.png", {.size = size, .transfer = GetParam()},
                 [&](const Tile& tile) { pattern.cover(tile); });
    EXPECT_TRUE(shows_places(read_png(folder / "wide.png").view(), size, Rect::of(size)));
}

TEST_P(EitherTransfer, AnySizeComesOutWholeWithPartialTilesAtTheEdges) {
    const Shader pattern(context, place_pattern);
    for (const Size size : {Size{1, 1}, Size{2, 67}, Size{97, 61}, Size{98, 62}, Size{199, 127}}) {
        const Image made =
            picture({.size = size, .tile = odd_tile}, [&](const Tile& tile) { pattern.cover(tile); });
        EXPECT_TRUE(shows_places(made.view(), size, Rect::of(size))) << size;
    }
}

TEST_P(EitherTransfer, ARegionIsThatPartOfTheWholePicture) {
    const Shader pattern(context, place_pattern);
    const Size whole{60'000, 50'000};
    const Rect region{59'850, 1234, 150, 70};
    const Image part = picture({.size = whole, .region = region, .guard_band = 3, .tile = odd_tile},
                               [&](const Tile& tile) { pattern.cover(tile); });
    EXPECT_TRUE(shows_places(part.view(), whole, region));
}

TEST_P(EitherTransfer, TiledEqualsUntiledWithNoExcessAlongBorders) {
    const Confetti scene(context);
    const Image whole = picture({.size = primes, .tile = primes}, scene);
    const Image tiled = picture({.size = primes, .tile = odd_tile}, scene);
    const Image blank = picture({.size = primes}, [](const Tile&) { clear({0.1F, 0.2F, 0.3F}); });
    EXPECT_GT(share_differing(whole.view(), blank.view(), 2), 0.1);
    EXPECT_LE(share_differing(whole.view(), tiled.view(), 2), few_pixels);
    EXPECT_LE(differing_on_borders(whole, tiled, odd_tile), 2);
}

TEST_P(EitherTransfer, SupersamplingLeavesNoSeamsAndAgreesWithItsRegions) {
    const Shader pattern(context, R"(
        void main() { result = vec4(fract(floor(gl_FragCoord.xyx + values.xyx) * vec3(0.25, 0.375, 0.0625)), 1.0); })");
    const auto draw = [&](const Tile& tile) { pattern.cover(tile); };
    const Size size{53, 41};
    for (const int factor : {2, 3, 5}) {
        SCOPED_TRACE(factor);
        const Image whole =
            render(context, {.size = size, .supersample = factor, .transfer = Transfer::direct}, draw);
        const Image tiled = picture({.size = size, .supersample = factor, .tile = {47, 37}}, draw);
        EXPECT_EQ(share_differing(whole.view(), tiled.view(), 1), 0);
        for (const Rect region : {Rect{7, 5, 30, 20}, Rect{0, 0, 1, 1}, Rect{40, 30, 13, 11}}) {
            const Image part =
                picture({.size = size, .region = region, .supersample = factor, .tile = {47, 37}}, draw);
            EXPECT_EQ(share_differing(whole.view().part(region), part.view(), 1), 0) << region;
        }
    }
}

TEST_P(EitherTransfer, AGuardBandKeepsABlurFromDrawingAGrid) {
    const Shader pattern(context, place_pattern);
    const Shader blur(context, R"(
        uniform sampler2D picture;
        void main() {
            vec2 place = gl_FragCoord.xy;
            result = (texture(picture, (place - values.z) / values.xy) + texture(picture, (place + values.z) / values.xy)) / 2.0;
        })");
    const auto draw = [&](const Tile& tile) {
        RenderTarget sharp(context, {.size = tile.rect.size()});
        {
            const Pass pass(sharp);
            pattern.cover(tile);
        }
        const TextureBinding binding = sharp.color().bind();
        blur.set_values({static_cast<float>(tile.rect.width), static_cast<float>(tile.rect.height),
                         static_cast<float>(5 * tile.pixel_scale)});
        blur.draw(rectangle(-1, -1, 1, 1));
    };
    RenderOptions options{.window = {30, 20}, .magnification = 2, .supersample = 2};
    const Image whole = picture(options, draw);
    options.tile = {70, 60};
    EXPECT_GT(share_differing(whole.view(), picture(options, draw).view(), 2), 0.05);
    options.guard_band = 5;
    EXPECT_EQ(share_differing(whole.view(), picture(options, draw).view(), 2), 0);
}

TEST_P(EitherTransfer, WhenMemoryRunsOutSmallerTilesGiveTheSamePicture) {
    const Shader pattern(context, place_pattern);
    MemorySink sink({211, 149});
    const auto draw = [&](const Tile& tile) {
        if (tile.rect.size().area() > 3000) throw Error(ErrorCode::out_of_memory, "no room for the effects");
        pattern.cover(tile);
    };
    const RenderOptions options{
        .size = sink.size(), .guard_band = 3, .tile = {150, 100}, .transfer = GetParam()};
    EXPECT_LE(render_image(context, sink, options, draw).tile_size.area(), 3000);
    EXPECT_TRUE(shows_places(sink.image().view(), sink.size(), Rect::of(sink.size())));
}

TEST_P(EitherTransfer, OneBlankTileStandsForAll) {
    const Shader shader(context);
    constexpr Rect square{90, 40, 20, 20};
    int calls = 0;
    const auto draw = [&](const Tile& tile) {
        ++calls;
        clear(blue);
        shader.draw(rectangle(-0.1F, -0.2F, 0.1F, 0.2F), tile.clip_matrix());
    };
    RenderOptions options{.size = {200, 100}, .samples = 4, .tile = {50, 50}};
    const Image every_tile = picture(options, draw);
    options.is_blank = [&](const Tile& tile) { return tile.rect.intersected(square).empty(); };
    calls = 0;
    EXPECT_EQ(share_differing(picture(options, draw).view(), every_tile.view()), 0);
    EXPECT_EQ(calls, 4 + 1);
}

TEST_F(Tiling, TheDriversOwnOutOfMemoryErrorAlsoBringsSmallerTilesUntilNoneAreLeft) {
    const auto exhaust = [] {
        GLuint buffer = 0;
        glGenBuffers(1, &buffer);
        glBindBuffer(GL_ARRAY_BUFFER, buffer);
        glBufferData(GL_ARRAY_BUFFER, GLsizeiptr{1} << 60, nullptr, GL_STATIC_DRAW);
        glDeleteBuffers(1, &buffer);
    };
    const Image picture = render(context, {.size = {100, 100}}, [&](const Tile& tile) {
        if (tile.rect.width > 50) return exhaust();
        clear(green);
    });
    EXPECT_EQ(pixel_at(picture.view(), 99, 99), bytes_of(green));
    EXPECT_FAILS(out_of_memory, "memory",
                 render(context, {.size = {100, 100}}, [&](const Tile&) { exhaust(); }));
}

TEST_F(Tiling, NoHairlineShowsAtAHugeMagnification) {
    const Rect region{3'999'900, 14'950, 200, 100};
    const Image picture = render(context, {.size = {8'000'000, 30'000}, .region = region, .tile = {37, 31}},
                                 box(-20 / 4e6F, -40 / 15e3F, 70 / 4e6F, 10 / 15e3F));
    const Rect expected{80, 40, 90, 50};
    EXPECT_EQ(red_bounds(picture), expected);
    const Image solid = render(context, {.size = expected.size()}, [](const Tile&) { clear(red); });
    EXPECT_EQ(share_differing(picture.view().part(expected), solid.view()), 0);
}

TEST_F(Tiling, MultisamplingSmoothsEdgesAlikeInEveryTile) {
    NEEDS_MULTISAMPLING();
    const Confetti scene(context);
    MemorySink whole(primes);
    EXPECT_EQ(render_image(context, whole, {.size = primes, .samples = 4}, scene).samples, 4);
    const Image tiled = render(context, {.size = primes, .samples = 4, .tile = odd_tile}, scene);
    const Image jagged = render(context, {.size = primes}, scene);
    EXPECT_GT(share_differing(tiled.view(), jagged.view(), 2), 0.01);
    // Each of four samples may fall on the other side of an edge.
    EXPECT_LE(share_differing(tiled.view(), whole.image().view(), 2), 4 * few_pixels);
}

TEST_F(Tiling, AMagnificationEnlargesTheWindowsPicture) {
    const Image picture =
        render(context, {.window = {40, 20}, .magnification = 2.5, .tile = {31, 17}}, box(-0.5F, 0, 0.5F, 1));
    EXPECT_EQ(picture.size(), (Size{100, 50}));
    EXPECT_EQ(red_bounds(picture), (Rect{25, 0, 50, 25}));
}

TEST_F(Tiling, AnotherShapeNeedsFitOrFillAndIsNeverStretched) {
    for (const CropMethod method : {CropMethod::projection, CropMethod::viewport}) {
        RenderOptions options{.size = {120, 120}, .window = {40, 20}, .method = method, .tile = {50, 50}};
        const DrawTile square = box(-0.2F, -0.4F, 0.2F, 0.4F);
        EXPECT_FAILS(invalid_argument, "Fit::fit or Fit::fill", render(context, options, square));
        options.fit = Fit::fit;
        EXPECT_EQ(red_bounds(render(context, options, square)), (Rect{48, 48, 24, 24}));
        options.fit = Fit::fill;
        EXPECT_EQ(red_bounds(render(context, options, square)), (Rect{36, 36, 48, 48}));
    }
}

TEST_F(Tiling, TheViewportMethodNeedsNoChangeToTheMatrices) {
    const Confetti scene(context);
    const auto unaware = [&](const Tile&) { scene({primes, Rect::of(primes)}); };
    const Image whole = render(context, {.size = primes}, unaware);
    const Image tiled =
        render(context, {.size = primes, .method = CropMethod::viewport, .tile = odd_tile}, unaware);
    EXPECT_LE(share_differing(whole.view(), tiled.view(), 2), few_pixels);
}

TEST_F(Tiling, TheViewportMethodWorksUpToTheLimitAndRefusesPastIt) {
    const int limit = context.info().max_viewport.width;
    RenderOptions options{.size = {limit, 4}, .method = CropMethod::viewport, .tile = {1000, 4}};
    EXPECT_EQ(red_bounds(render(context, options, box(0.5F, -1, 1, 1))),
              (Rect{limit / 4 * 3, 0, limit / 4, 4}));

    options.supersample = 2;
    EXPECT_FAILS(too_large, "CropMethod::projection", render(context, options, box(0, 0, 1, 1)));
    options.supersample = 1;
    EXPECT_FAILS(invalid_argument, "changed the viewport",
                 render(context, options, [](const Tile&) { glViewport(0, 0, 640, 480); }));
}

TEST_F(Tiling, AnOverviewComesFirstSoThatAllTilesShareOneExposure) {
    std::vector<Tile> seen;
    float exposure = 0;
    const auto draw = [&](const Tile& tile) {
        seen.push_back(tile);
        if (!tile.overview) return clear({exposure, 0, 0});
        box(-1, -1, -0.6F, 1)(tile);
        for (int x = 0; x < 20; ++x) exposure += static_cast<float>(gl_pixel(x, 5)[0]) / 255 / 20;
    };
    const Image picture = render(context, {.size = {200, 100}, .overview = 20, .tile = {100, 50}}, draw);
    ASSERT_EQ(seen.size(), 5U);
    EXPECT_EQ(seen[0].rect, (Rect{0, 0, 20, 10}));
    EXPECT_DOUBLE_EQ(seen[0].pixel_scale, 0.1);
    EXPECT_EQ(pixel_at(picture.view(), 0, 0), (Rgba{51, 0, 0, 255}));
    EXPECT_EQ(pixel_at(picture.view(), 199, 99), (Rgba{51, 0, 0, 255}));
}

TEST_F(Tiling, ATileIsDrawnAgainUntilItSettlesOrTheLimitIsReached) {
    MemorySink sink({20, 10});
    const RenderReport report = render_image(
        context, sink, {.size = sink.size(), .max_attempts = 6, .tile = {10, 10}}, [](const Tile& tile) {
            if (tile.attempt == 0) clear(black);
            fill({tile.attempt, 0, 1, 10}, red);
            return tile.rect.x == 0 && tile.attempt == 2 ? Drawn::settled : Drawn::again;
        });
    EXPECT_EQ(report.tiles, 2);
    EXPECT_EQ(report.unsettled_tiles, 1);
    for (int x = 0; x < 20; ++x) {
        const bool drawn = x < 3 || (x >= 10 && x < 16);
        EXPECT_EQ(pixel_at(sink.image().view(), x, 0), bytes_of(drawn ? red : black)) << x;
    }
}

TEST_F(Tiling, OneScaleForLinesAndPointsCoversMagnificationAndSupersampling) {
    for (const int supersample : {1, 3}) {
        const RenderOptions options{.window = {50, 50}, .magnification = 4, .supersample = supersample};
        const Image picture = render(context, options, [&](const Tile& tile) {
            const auto half_width = static_cast<float>(2 * tile.pixel_scale / tile.image_size.width);
            box(-half_width, -1, half_width, 1)(tile);
        });
        EXPECT_EQ(red_bounds(picture).width, 8);
    }
}

TEST_F(Tiling, AFatPointSurvivesTileBordersWithAGuardBandAndACullingMargin) {
    SKIP_UNLESS(context.info().api != Api::es, "OpenGL ES has no glPointSize");
    const Image picture =
        render(context, {.size = {64, 64}, .guard_band = 6, .tile = {44, 44}}, [&](const Tile& tile) {
            clear(black);
            glPointSize(12);
            if (tile.planes(identity, 6).touches_sphere({0.125, 0.125, 0}, 0))
                shader.draw({{0.125F, 0.125F, 0, red}}, tile.clip_matrix(), GL_POINTS);
        });
    EXPECT_EQ(red_bounds(picture), (Rect{30, 22, 12, 12}));
    EXPECT_EQ(pixel_at(picture.view(), 30, 33), bytes_of(red));
}

TEST_F(Tiling, ChosenTilesStayWellInsideTheDriversLimitAndTheMemoryBudget) {
    MemorySink sink({20'000, 40}, {.channels = Channels::gray});
    const RenderReport report =
        render_image(context, sink, {.size = sink.size(), .memory_budget = 2'000'000}, [](const Tile&) {});
    EXPECT_LE(report.tile_size.width, 8192);
    EXPECT_LE(report.tile_size.height * 20'000 * 4, 2'000'000);
}

}  // namespace
}  // namespace mural::test
