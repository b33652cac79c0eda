#include "studio.hpp"

namespace mural::test {
namespace {

Material showing(NodeId node) {
    return {.base_color_map = {.node = node, .wrap = {Wrap::clamp, Wrap::clamp}},
            .alpha_mode = AlphaMode::blend,
            .unlit = true};
}

NodeId add_texture_node(Scene& scene, const Part& content, Color background = transparent,
                        Size size = {1000, 1000}) {
    const NodeId node = scene.add(
        {.render_to_texture = RenderToTexture{.camera = head_on, .size = size, .background = background}});
    scene.add({.parts = {content}}, node);
    return node;
}

TEST(Graph, NestsTransformsAndDrawsASharedNodeForEachParent) {
    Scene scene;
    const NodeId left = scene.add({.transform = {.translation = {-0.5, 0, 0}}});
    const NodeId right =
        scene.add({.transform = {.translation = {0.5, 0, 0}, .rotation = rotation_about({0, 0, 1}, 180)}});
    const NodeId shared = scene.add(
        {.transform = {.translation = {0, 0.5, 0}}, .parts = {part_of(rectangle(), unlit({1, 0, 0}))}}, left);
    scene.nodes[right].children.push_back(shared);
    EXPECT_EQ(quarters(draw(scene)), (std::array{red, backdrop, backdrop, red}));
}

TEST(Graph, RefusesACycleOfNodes) {
    Scene scene = scene_of(rectangle(), {});
    scene.nodes[scene.add({}, 1)].children.push_back(1);
    EXPECT_THAT([&] { draw(scene); }, fails_with(ErrorCode::bad_model, "cycle"));
}

TEST(Graph, NestsFarDeeperThanAStackWould) {
    Scene scene;
    NodeId last = Scene::root;
    for (int level = 0; level < 100'000; ++level) last = scene.add({}, last);
    scene.nodes[last].parts = {part_of(rectangle(2, 2), unlit({1, 0, 0}))};
    EXPECT_EQ(quarters(draw(scene))[0], red);
}

TEST(Graph, RefusesADamagedMesh) {
    Mesh mesh = rectangle();
    mesh.indices[0] = 4;
    EXPECT_THAT([&] { draw(scene_of(mesh, {})); }, fails_with(ErrorCode::bad_model, "vertex 4"));
}

TEST(GraphTextureNode, ShowsItsChildrenUprightAndOnlyThroughAMaterial) {
    Scene scene;
    const NodeId node =
        add_texture_node(scene, part_of(rectangle(2, 2), {.base_color_map = {four_colors()}, .unlit = true}));
    EXPECT_EQ(quarters(draw(scene))[0], backdrop);
    scene.add({.parts = {part_of(rectangle(2, 2), showing(node))}});
    EXPECT_EQ(quarters(draw(scene)), (std::array{red, green, blue, white}));
}

TEST(GraphTextureNode, NestsWithItsOwnBackgroundOrNone) {
    Scene scene;
    const NodeId inner = add_texture_node(scene, part_of(rectangle(1, 1), unlit({0.2158605F, 0, 0})));
    const NodeId outer = add_texture_node(scene, part_of(rectangle(1.5, 1.5), showing(inner)), {0, 0, 1});
    scene.add({.parts = {part_of(rectangle(2, 2), showing(outer))}});
    const Image image = draw(scene);
    EXPECT_EQ(pixel_at(image.view(), 32, 32), (Rgba{128, 0, 0, 255}));
    EXPECT_EQ(pixel_at(image.view(), 14, 32), blue);
}

TEST(GraphTextureNode, LeavesNoDarkFringeWhenTransparent) {
    Scene scene;
    const NodeId node = add_texture_node(scene, part_of(sphere(), unlit({1, 1, 1})), transparent, {100, 100});
    scene.add({.parts = {part_of(rectangle(2, 2), showing(node))}});
    const Look on_white{.background = {1, 1, 1}};
    EXPECT_EQ(
        share_differing(draw(scene, head_on, on_white).view(), draw(Scene(), head_on, on_white).view(), 1),
        0);
}

TEST(GraphTextureNode, GrowsWithThePicture) {
    Scene scene;
    const NodeId node =
        add_texture_node(scene, part_of(rectangle(1, 2), unlit({1, 1, 1})), {0, 0, 0}, {250, 250});
    scene.add({.parts = {part_of(rectangle(2, 2), showing(node))}});
    // A texel is four pixels at any size, so an edge takes four pixels to go from black to white.
    for (const int side : {1600, 8000}) {
        const Image row =
            draw(scene, head_on, {}, {.size = {side, side}, .region = {side / 4 - 20, side / 2, 40, 1}});
        int blurred = 0;
        for (int x = 0; x < 40; ++x) blurred += pixel_at(row.view(), x, 0)[0] % 255 != 0 ? 1 : 0;
        EXPECT_EQ(blurred, 4) << side;
    }
}

TEST(GraphTextureNode, IsDrawnOnceForAllTiles) {
    Scene scene;
    const auto paint = std::make_shared<Material>(unlit({1, 0, 0}));
    const NodeId node = add_texture_node(scene, {std::make_shared<Mesh>(rectangle(2, 2)), paint});
    scene.add({.parts = {part_of(rectangle(2, 2), showing(node))}});
    const auto repaint = [&](const Progress&) { paint->base_color = {0, 1, 0}; };
    EXPECT_EQ(
        quarters(draw(scene, head_on, {}, {.size = {64, 64}, .tile = {16, 16}, .on_progress = repaint})),
        (std::array{red, red, red, red}));
    EXPECT_EQ(quarters(draw(scene))[0], green);
}

TEST(GraphTextureNode, RefusesToShowItself) {
    Scene scene;
    const NodeId first = add_texture_node(scene, part_of(rectangle(), showing(3)));
    ASSERT_EQ(add_texture_node(scene, part_of(rectangle(), showing(first))), 3U);
    scene.add({.parts = {part_of(rectangle(), showing(first))}});
    EXPECT_THAT([&] { draw(scene); }, fails_with(ErrorCode::bad_model, "cycle"));
}

TEST(GraphBillboard, FacesTheWholePicturesCameraInEveryTile) {
    Scene scene;
    scene.add({.transform = {.rotation = rotation_about({1, 1, 0}, 70)},
               .parts = {part_of(rectangle(2, 2),
                                 {.base_color_map = {four_colors()}, .double_sided = false, .unlit = true})},
               .billboard = true});
    const Image from_front = draw(scene, {.position = {0, 0, 3}, .focal_point = {}, .view_angle = 45});
    const Image from_behind = draw(scene, {.position = {1, 2, -2}, .focal_point = {}, .view_angle = 45}, {},
                                   {.size = {64, 64}, .tile = {13, 9}});
    EXPECT_EQ(quarters(from_behind), (std::array{red, green, blue, white}));
    EXPECT_EQ(share_differing(from_front.view(), from_behind.view(), 2), 0);
}

}  // namespace
}  // namespace mural::test
