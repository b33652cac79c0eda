#include "studio.hpp"

#include <algorithm>
#include <cstring>

namespace mural::test {
namespace {

constexpr PixelFormat light_pixels{Channels::rgb, Sample::f32, Alpha::none, ColorSpace::linear};

std::shared_ptr<Image> solid(Rgba color) {
    auto image = std::make_shared<Image>(Size{1, 1}, PixelFormat{.alpha = Alpha::straight});
    std::ranges::copy(color, image->view().data);
    return image;
}

Rgba middle(const Image& image) {
    return pixel_at(image.view(), image.size().width / 2, image.size().height / 2);
}

template <typename T = float>
T value_at(const MemorySink& sink, int x, int y, int channel = 0) {
    return reinterpret_cast<const T*>(sink.image().view().pixel(x, y))[channel];
}

/// The red light, before tone mapping, at a pixel of a picture of 64 x 64.
float light_at(const Scene& scene, const Look& look = {}, int x = 32, int y = 32) {
    MemorySink sink({64, 64}, light_pixels);
    renderer().render(scene, head_on, look, sink, {.size = {64, 64}, .sample = Sample::f32});
    return value_at(sink, x, y);
}

int count_of(const Image& image, Rgba color) {
    int count = 0;
    for (int y = 0; y < image.size().height; ++y) {
        for (int x = 0; x < image.size().width; ++x) count += pixel_at(image.view(), x, y) == color ? 1 : 0;
    }
    return count;
}

/// All that could break at a tile's border or depend on the picture's size.
Scene everything() {
    Scene scene = scene_of(teapot(), {.base_color = {0.8F, 0.3F, 0.2F}, .roughness = 0.3F});
    scene.add({.transform = {.rotation = rotation_about({1, 0, 0}, -90)},
               .parts = {part_of(rectangle(3, 3), {.base_color_map = {four_colors(32)}})}});
    scene.add(
        {.transform = {.translation = {0.5, 0.3, 1}, .scale = {0.3, 0.3, 0.3}},
         .parts = {part_of(sphere(12), {.base_color = {0, 0, 1, 0.5F}, .alpha_mode = AlphaMode::blend})}});
    const std::vector<Vec3> places{{-1, 0.2, 1}, {1, 1.2, 0}, {-1, 1, -1}, {0, 1.3, 0.4}};
    scene.add(
        {.parts = {part_of({.primitive = Primitive::lines, .positions = places, .indices = {0, 1, 1, 2}},
                           unlit({1, 1, 0})),
                   part_of({.primitive = Primitive::points, .positions = places, .indices = {0, 1, 2, 3}},
                           unlit({0, 1, 1}))}});
    scene.add({.transform = {.translation = {1, 2, 2}}, .light = Light{.intensity = 8}});
    return scene;
}

TEST(Look, AWhiteSurfaceUnderEvenLightGivesItAllBack) {
    const Look furnace{.environment = solid(white)};
    for (const float metallic : {0.0F, 1.0F}) {
        for (const float roughness : {0.0F, 0.4F, 1.0F}) {
            const Scene scene = scene_of(sphere(), {.metallic = metallic, .roughness = roughness});
            for (const int x : {32, 60}) EXPECT_NEAR(light_at(scene, furnace, x), 1, 0.01);
        }
    }
}

TEST(Look, AMirrorShowsThePanoramaAndTheSkyboxWhatIsBehind) {
    const Look look{.environment = four_colors(32), .skybox = true};
    const Camera camera{.position = {0, 0, 4}, .focal_point = {}, .view_angle = 60};
    EXPECT_EQ(hues(draw(Scene(), camera, look)), "rgb-");
    EXPECT_EQ(hues(draw(scene_of(sphere(), {.metallic = 1, .roughness = 0}), head_on,
                        {.environment = look.environment})),
              "rgb-");
}

TEST(Look, ToneMappingFollowsPbrNeutral) {
    const auto shown = [](Vec3 light) {
        return middle(draw(scene_of(rectangle(2, 2), {.base_color = {0, 0, 0}, .emissive = light}), head_on,
                           {.environment = solid({0, 0, 0, 255})}));
    };
    // Below the knee only 0.04 is taken off: 0.503, 0.216 and 0.04 are 188, 128 and 56 in sRGB.
    EXPECT_EQ(shown({0.5428865F, 0.2558605F, 0.08F}), (Rgba{188, 128, 56, 255}));
    // A peak of 4 becomes 0.98345, and 31.15% of the way to gray.
    EXPECT_EQ(shown({4, 0, 0}), (Rgba{253, 150, 150, 255}));
}

TEST(Look, EachMapChangesWhatItShould) {
    const auto light_with = [](const Material& material) {
        return light_at(scene_of(rectangle(2, 2), material));
    };
    const float plain = light_with({});
    EXPECT_NEAR(light_with({.occlusion_map = {solid({0, 255, 255, 255})}, .occlusion_strength = 0.5F}),
                plain / 2, 0.01);
    EXPECT_NEAR(light_with({.emissive = {2, 0, 0}, .emissive_map = {solid({188, 0, 0, 255})}}), plain + 1,
                0.02);
    EXPECT_NEAR(light_with({.metallic = 1, .roughness = 1, .finish_map = {solid({0, 51, 255, 255})}}),
                light_with({.metallic = 1, .roughness = 0.2F}), 0.01);
    EXPECT_NEAR(light_with({.metallic = 1, .finish_map = {solid({255, 255, 0, 255})}}), plain, 0.01);
    EXPECT_NEAR(light_with({.specular_glossiness = SpecularGlossiness{{1, 1, 1}, 0.7F}}),
                light_with({.metallic = 1, .roughness = 0.3F}), 0.01);
}

TEST(Look, ANormalMapTiltsRightAndUpAlsoWhenMirrored) {
    for (const double mirror : {1, -1}) {
        Scene scene =
            scene_of(rectangle(2, 2), {.normal_map = {solid({204, 204, 191, 255})}, .double_sided = false});
        scene.nodes[1].transform.scale = {mirror, 1, 1};
        MemorySink color({8, 8});
        MemorySink normals({8, 8}, {Channels::rgb, Sample::f32, Alpha::none, ColorSpace::data});
        renderer().render(scene, head_on, {}, color, {.size = {8, 8}, .layers = {.normals = normals}});
        EXPECT_NEAR(value_at(normals, 4, 4, 0), 0.61 * mirror, 0.01);
        EXPECT_NEAR(value_at(normals, 4, 4, 1), 0.61, 0.01);
    }
}

TEST(Look, ADenseMeshIsSmoothedLikeACoarseOne) {
    const auto ball = [](int segments, int samples) {
        return draw(scene_of(sphere(segments), unlit({1, 1, 1})), head_on, {},
                    {.size = {200, 200}, .samples = samples});
    };
    EXPECT_EQ(share_differing(ball(256, 4).view(), ball(48, 4).view(), 150), 0);
    EXPECT_GT(share_differing(ball(256, 4).view(), ball(256, 0).view(), 20), 0.005);
}

TEST(Look, AFarTextureIsAveragedInLinearLight) {
    const auto stripes = std::make_shared<Image>(Size{1024, 3}, PixelFormat{Channels::gray});
    for (int i = 0; i < 3 * 1024; ++i) stripes->view().data[i] = i % 2 * 255;
    EXPECT_NEAR(middle(draw(scene_of(rectangle(2, 2), {.base_color_map = {stripes}, .unlit = true})))[1], 188,
                1);
}

TEST(Look, ATextureOneTexelAcrossIsAveragedInTheSameWay) {
    for (const Size size : {Size{1, 1024}, Size{1024, 1}}) {
        const auto dashes = std::make_shared<Image>(size, PixelFormat{Channels::gray});
        for (int i = 0; i < 1024; ++i) dashes->view().data[i] = i % 4 < 2 ? 0 : 255;
        EXPECT_NEAR(middle(draw(scene_of(rectangle(2, 2), {.base_color_map = {dashes}, .unlit = true})))[1],
                    188, 2);
    }
}

TEST(Look, ASingleSidedSurfaceHasNoBackAndADoubleSidedOneIsLitThere) {
    const Camera behind{.position = {0, 0, -2}, .focal_point = {}};
    const Camera before{.position = {0, 0, 2}, .focal_point = {}};
    EXPECT_EQ(middle(draw(scene_of(rectangle(), {.double_sided = false}), behind)), backdrop);
    EXPECT_EQ(middle(draw(scene_of(rectangle(), {}), behind)),
              middle(draw(scene_of(rectangle(), {}), before)));
}

TEST(Look, MasksCutAndBlendsMixFromTheBack) {
    Material masked{.base_color = {1, 0, 0, 0.4F}, .alpha_mode = AlphaMode::mask, .unlit = true};
    EXPECT_EQ(middle(draw(scene_of(rectangle(), masked))), backdrop);
    masked.alpha_cutoff = 0.3F;
    EXPECT_EQ(middle(draw(scene_of(rectangle(), masked))), red);

    Scene panes = scene_of(rectangle(), unlit({1, 0, 0, 0.6F}));
    panes.add(
        {.transform = {.translation = {0, 0, -1}}, .parts = {part_of(rectangle(), unlit({0, 0, 1, 0.6F}))}});
    EXPECT_EQ(middle(draw(panes, head_on, {.background = {0, 0, 0}})), (Rgba{153, 0, 61, 255}));
    EXPECT_THAT(middle(draw(panes, head_on, {.background = transparent})),
                testing::ElementsAre(182, 0, 73, 214));
}

TEST(Look, NoBackgroundLeavesNoFringe) {
    for (const RenderOptions& options :
         {RenderOptions{.size = {64, 64}, .samples = 4}, {.size = {64, 64}, .supersample = 3}}) {
        const Image image = draw(scene_of(sphere(), unlit({1, 0.2158605F, 0})), head_on,
                                 {.background = transparent}, options);
        int outline = 0;
        for (int i = 0; i < 64 * 64; ++i) {
            const Rgba pixel = pixel_at(image.view(), i % 64, i / 64);
            if (pixel[3] < 32 || pixel[3] == 255) continue;
            ++outline;
            EXPECT_NEAR(pixel[0], 255, 3);
            EXPECT_NEAR(pixel[1], 128, 3);
        }
        EXPECT_GT(outline, 80);
    }
}

TEST(Look, PunctualLightsFallOffAndSpotsStayInTheirCones) {
    const Look dark{.environment = solid({0, 0, 0, 255})};
    const auto light_from = [&](Light light, double height, int x = 32) {
        Scene scene = scene_of(rectangle(2, 2), {.roughness = 1});
        scene.add({.transform = {.translation = {0, 0, height}}, .light = light});
        return light_at(scene, dark, x);
    };
    EXPECT_NEAR(light_from({.kind = Light::Kind::directional, .intensity = 3}, 1), 3 / 3.1416, 0.04);
    EXPECT_NEAR(light_from({}, 2) / light_from({}, 4), 4, 0.02);
    EXPECT_EQ(light_from({.range = 1.9F}, 2), 0);
    EXPECT_EQ(light_from({.kind = Light::Kind::spot, .outer_angle = 20}, 2, 62), 0);
    EXPECT_NEAR(light_from({.kind = Light::Kind::spot, .inner_angle = 10, .outer_angle = 20}, 2),
                light_from({}, 2), 1e-4);
    EXPECT_NEAR(light_from({.intensity = 50'000}, 2), 1, 0.1)
        << "a physical lamp must not burn the picture out";
}

TEST(Look, AmbientOcclusionDarkensACornerButNotAFlatWall) {
    Scene scene = scene_of(rectangle(2, 2), {});
    scene.add({.transform = {.translation = {-0.8, 0, 0.3}, .rotation = rotation_about({0, 1, 0}, 70)},
               .parts = {part_of(rectangle(1, 2), {})}});
    EXPECT_LT(light_at(scene, {.ambient_occlusion = true}, 10), 0.85 * light_at(scene, {}, 10));
    EXPECT_NEAR(light_at(scene, {.ambient_occlusion = true}, 45), light_at(scene, {}, 45), 0.01);
}

TEST(Look, EdgesFollowPolygonsAndColorReplacesTheBase) {
    const Image image = draw(scene_of(rectangle(2, 2), unlit({1, 0, 0})), head_on,
                             {.color = Color{0, 1, 0}, .edges = true, .line_width = 100});
    EXPECT_EQ(count_of(image, green), 56 * 56);
    EXPECT_LT(pixel_at(image.view(), 1, 32)[1], 20);
}

TEST(Look, LinesAndPointsGrowWithThePictureBeyondAnyDriversLimit) {
    const Scene line =
        scene_of({.primitive = Primitive::lines, .positions = {{0, -2, 0}, {0, 2, 0}}, .indices = {0, 1}},
                 unlit({1, 0, 0}));
    const Scene point = scene_of({.primitive = Primitive::points, .positions = {{0, 0, 0}}, .indices = {0}},
                                 unlit({1, 0, 0}));
    const Look look{.line_width = 20, .point_size = 20};
    for (const int side : {1000, 30'000}) {
        const RenderOptions row{.size = {side, side}, .region = {0, side / 2, side, 1}, .tile = {130, 1}};
        EXPECT_EQ(count_of(draw(line, head_on, look, row), red), side / 50);
        EXPECT_EQ(count_of(draw(point, head_on, look, row), red), side / 50);
    }
}

TEST(Look, LayersHoldDepthInSceneUnitsAndUnblendedIds) {
    Scene scene = scene_of(rectangle(20, 20), {});
    scene.add(
        {.transform = {.translation = {0, 0, 2}}, .parts = {part_of(sphere(), unlit({1, 1, 1, 0.5F}))}});
    MemorySink color({65, 65});
    MemorySink depth({65, 65}, depth_pixels);
    MemorySink ids({65, 65}, pixel_format(TextureFormat::r32ui));
    renderer().render(scene, {.position = {0, 0, 10}, .focal_point = {}}, {}, color,
                      {.size = {65, 65}, .samples = 4, .layers = {.depth = depth, .ids = ids}});
    EXPECT_NEAR(value_at(depth, 0, 0), 10, 1e-3);
    EXPECT_NEAR(value_at(depth, 32, 32), 7, 1e-2);
    for (int x = 0; x < 65; ++x)
        EXPECT_EQ(value_at<std::uint32_t>(ids, x, 32), value_at(depth, x, 32) < 9 ? 2U : 1U);
}

TEST(Look, IsSeamlessUnderTiling) {
    const Look plain{.ambient_occlusion = true, .line_width = 12, .point_size = 60};
    const Look outdoors{.environment = four_colors(16), .skybox = true, .edges = true};
    for (const auto& [scene, look] :
         {std::pair{everything(), plain}, {scene_of(sphere(16), {}), outdoors}, {built_in_scene(), {}}}) {
        const Camera camera = frame(scene, {}, 1.3);
        const Image whole = draw(scene, camera, look, {.size = {1009, 769}, .tile = {1009, 769}});
        EXPECT_LE(
            share_differing(whole.view(),
                            draw(scene, camera, look, {.size = {1009, 769}, .tile = {211, 97}}).view(), 2),
            2e-4);
    }
}

TEST(Look, ADraftIsThePrintMadeSmall) {
    const Scene scene = everything();
    const Look look{.ambient_occlusion = true, .line_width = 12, .point_size = 60};
    const Camera camera = frame(scene, {}, 1);
    const Image draft = draw(scene, camera, look, {.size = {200, 200}, .supersample = 5});
    const Image print = draw(scene, camera, look, {.size = {200, 200}, .supersample = 15});
    EXPECT_LT(share_differing(draft.view(), print.view(), 8), 0.005);
}

TEST(Look, DoesNotDependOnTheModelsUnit) {
    const Image usual = draw_framed(scene_of(teapot(), {}), {200, 200});
    for (const float unit : {1e-12F, 1e12F}) {
        Mesh mesh = teapot();
        mesh.normals.clear();
        for (Vec3& position : mesh.positions)
            position = {position[0] * unit, position[1] * unit, position[2] * unit};
        add_normals(mesh);
        EXPECT_LT(share_differing(draw_framed(scene_of(mesh, {}), {200, 200}).view(), usual.view(), 3), 0.001)
            << unit;
    }
}

}  // namespace
}  // namespace mural::test
