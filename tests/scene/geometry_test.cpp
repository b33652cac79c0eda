#include "scene/load/triangulate.hpp"
#include "studio.hpp"

#include <rapidcheck/gtest.h>

#include <set>

namespace mural::test {
namespace {

/// Two squares that share a side, one turned by `degrees` out of the other's plane.
Mesh hinge(float degrees) {
    const float x = std::cos(glm::radians(degrees));
    const float z = -std::sin(glm::radians(degrees));
    return {.positions = {{-1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {-1, 1, 0}, {x, 0, z}, {x, 1, z}},
            .indices = {0, 1, 2, 0, 2, 3, 1, 4, 5, 1, 5, 2}};
}

/// The share of the picture's width and height that is not background.
std::array<double, 2> filled_share(const Image& image) {
    std::set<int> columns;
    std::set<int> rows;
    for (int y = 0; y < image.size().height; ++y) {
        for (int x = 0; x < image.size().width; ++x) {
            if (pixel_at(image.view(), x, y) == backdrop) continue;
            columns.insert(x);
            rows.insert(y);
        }
    }
    if (columns.count(0) + columns.count(image.size().width - 1) + rows.count(0) +
            rows.count(image.size().height - 1) >
        0)
        return {1, 1};
    return {1.0 * std::ssize(columns) / image.size().width, 1.0 * std::ssize(rows) / image.size().height};
}

TEST(Normals, AreSharedAcrossAShallowFoldHoweverItsFacesAreCut) {
    Mesh mesh = hinge(30);
    add_normals(mesh);
    ASSERT_EQ(mesh.positions.size(), 6U);
    for (const int vertex : {1, 2}) EXPECT_NEAR(glm::degrees(std::asin(mesh.normals[vertex][0])), 15, 0.3);
}

TEST(Normals, SplitAtACrease) {
    Mesh mesh = hinge(60);
    add_normals(mesh);
    EXPECT_EQ(mesh.positions.size(), 8U);
    for (std::size_t corner = 0; corner < 12; ++corner)
        EXPECT_NEAR(mesh.normals[mesh.indices[corner]][2], corner < 6 ? 1 : 0.5, 1e-5);
}

TEST(Normals, OfNoLengthAreReplacedAndOthersKept) {
    Mesh mesh = rectangle();
    mesh.normals[0] = {0, 0, 0};
    mesh.normals[1] = {1, 0, 0};
    add_normals(mesh);
    EXPECT_EQ(mesh.normals[0], (Vec3{0, 0, 1}));
    EXPECT_EQ(mesh.normals[1], (Vec3{1, 0, 0}));
}

RC_GTEST_PROP(Triangulation, CoversAStarShapedPolygonExactly, ()) {
    const int count = *rc::gen::inRange(4, 40);
    const glm::dquat tilt(glm::dvec3(*rc::gen::inRange(0, 7), *rc::gen::inRange(0, 7), 0));
    std::vector<glm::dvec3> corners;
    for (int i = 0; i < count; ++i) {
        const double angle = glm::two_pi<double>() * i / count;
        corners.push_back(
            tilt * (glm::dvec3(std::cos(angle), std::sin(angle), 0) * (1.0 + *rc::gen::inRange(0, 9))));
    }
    double area = 0;
    for (int i = 0; i < count; ++i) area += glm::length(glm::cross(corners[i], corners[(i + 1) % count]));

    std::vector<std::array<std::size_t, 3>> triangles;
    triangulate(corners, triangles);
    double covered = 0;
    for (const auto& [a, b, c] : triangles)
        covered += glm::length(glm::cross(corners[b] - corners[a], corners[c] - corners[a]));
    RC_ASSERT(std::ssize(triangles) == count - 2);
    RC_ASSERT(std::abs(covered - area) < 1e-9 * area);
}

TEST(Framing, FillsThePictureFromAnySideWithAMargin) {
    const Scene pot = scene_of(teapot(), unlit({1, 0, 0}));
    const Scene rod =
        scene_of({.primitive = Primitive::lines, .positions = {{5, 5, 5}, {9, 9, 6}}, .indices = {0, 1}},
                 unlit({1, 0, 0}));
    for (const Scene& scene : {pot, rod}) {
        for (const Size size : {Size{300, 100}, {100, 300}}) {
            for (const CameraRequest& request : {CameraRequest{},
                                                 {.orthographic = true},
                                                 {.view_angle = 80, .azimuth = 120},
                                                 {.elevation = 90}}) {
                const auto [across, down] =
                    filled_share(draw(scene, frame(scene, request, size.aspect()), {}, {.size = size}));
                EXPECT_NEAR(std::max(across, down), 0.9, 0.03);
            }
        }
    }
}

TEST(Framing, KeepsAWholeTurnInViewAtOneDistance) {
    const Scene scene = scene_of(teapot(), unlit({1, 0, 0}));
    Framing framing(scene, {.azimuth = 90}, 1);
    for (int turn = 30; turn < 360; turn += 30) framing.include(scene, turn);
    double widest = 0;
    for (int turn = 0; turn < 360; turn += 30)
        widest =
            std::max(widest, filled_share(draw(scene, framing.camera(turn), {}, {.size = {200, 200}}))[0]);
    EXPECT_NEAR(widest, 0.9, 0.03);
    EXPECT_NEAR(framing.camera(0).position[1], framing.camera(130).position[1], 1e-9);
}

TEST(Framing, TakesAGivenCameraAsItIsAndTurnsItAboutItsFocalPoint) {
    const Scene scene = scene_of(rectangle(), {});
    CameraRequest request{.position = Point{1, 2, 7}, .focal_point = Point{1, 2, 3}};
    EXPECT_EQ(frame(scene, request, 1).position, (Point{1, 2, 7}));
    request.azimuth = 90;
    EXPECT_THAT(frame(scene, request, 1).position,
                testing::Pointwise(testing::DoubleNear(1e-9), Point{5, 2, 3}));
    request.elevation = 90;
    EXPECT_THAT(frame(scene, request, 1).position,
                testing::Pointwise(testing::DoubleNear(1e-9), Point{1, 6, 3}));
}

TEST(Framing, RefusesCamerasThatCannotBe) {
    const Scene scene = scene_of(rectangle(), {});
    EXPECT_THAT([&] { frame(scene, {.position = Point{0, 0, 0}}, 1); },
                fails_with(ErrorCode::invalid_argument, "differ"));
    EXPECT_THAT([&] { frame(scene, {.view_angle = 180}, 1); },
                fails_with(ErrorCode::invalid_argument, "view angle"));
    EXPECT_THAT([&] { frame(scene, {.index = 0}, 1); },
                fails_with(ErrorCode::invalid_argument, "no camera 0"));
    EXPECT_THAT([&] { frame(Scene(), {}, 1); }, fails_with(ErrorCode::bad_model, "nothing to draw"));
}

TEST(Animation, InterpolatesAsGltfSays) {
    using enum Track::Interpolation;
    const auto x_at = [](Track::Interpolation kind, std::vector<float> values, double seconds) {
        Scene scene;
        scene.pose({"", {{0, Track::Property::translation, kind, {1, 3}, std::move(values)}}}, seconds);
        return scene.nodes[0].transform.translation[0];
    };
    EXPECT_EQ(x_at(step, {2, 0, 0, 6, 0, 0}, 2.9), 2);
    EXPECT_EQ(x_at(linear, {2, 0, 0, 6, 0, 0}, 1.5), 3);
    EXPECT_EQ(x_at(linear, {2, 0, 0, 6, 0, 0}, -5), 2);
    EXPECT_EQ(x_at(linear, {2, 0, 0, 6, 0, 0}, 50), 6);
    // x = t^3, which a cubic must match exactly.
    EXPECT_NEAR(x_at(cubic, {0, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 0, 0, 0}, 1.5), 3.375, 1e-9);
    EXPECT_THAT([&] { x_at(linear, {1, 2}, 0); }, fails_with(ErrorCode::bad_model, "2 numbers"));
}

TEST(Animation, RotatesEvenlyTheShortWayRound) {
    Scene scene;
    const float half = std::sqrt(0.5F);
    scene.pose({"",
                {{0,
                  Track::Property::rotation,
                  Track::Interpolation::linear,
                  {0, 3},
                  {0, 0, 0, 1, 0, 0, -half, -half}}}},
               1);
    EXPECT_THAT(scene.nodes[0].transform.rotation,
                testing::Pointwise(testing::DoubleNear(1e-6), rotation_about({0, 0, 1}, 30)));
}

}  // namespace
}  // namespace mural::test
