#include "image/samples.hpp"
#include "support/generators.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_projection.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <bit>

namespace mural::test {
namespace {

using glm::dmat4;
using glm::dvec3;

double near(double centre, double spread) {
    return centre + spread * between(-1000, 1000) / 1000;
}

MatrixD to_mural(const dmat4& matrix) {
    return std::bit_cast<MatrixD>(matrix);
}

dmat4 to_glm(const MatrixD& matrix) {
    return std::bit_cast<dmat4>(matrix);
}

Tile any_tile() {
    const int longest = *rc::gen::element(10, 3000, 500'000);
    const Size image{between(1, longest), between(1, longest)};
    const Size size{between(1, std::min(image.width, 4096)), between(1, std::min(image.height, 4096))};
    return {
        .image_size = image,
        .rect = {between(0, image.width - size.width), between(0, image.height - size.height), size.width,
                 size.height},
        .view_scale = *rc::gen::element(std::array{1.0, 1.0}, std::array{0.7, 1.0}, std::array{1.0, 1.6})};
}

Frustum any_frustum() {
    return {near(-1, 1.4), near(1, 0.5), near(-1, 0.5), near(1, 1.4), near(1, 0.5), near(50, 20)};
}

/// Centred, off-centre or orthographic, from a camera that is turned and moved.
dmat4 any_view_projection() {
    const auto [left, right, bottom, top, z_near, z_far] = any_frustum();
    const std::array projections{glm::perspective(near(1, 0.8), near(1.5, 1), z_near, z_far),
                                 glm::frustum(left, right, bottom, top, z_near, z_far),
                                 glm::ortho(left, right, bottom, top, z_near, z_far)};
    return projections.at(between(0, 2)) *
           glm::lookAt(dvec3(near(0, 5), near(0, 5), 9), dvec3(0), dvec3(0, 1, 0));
}

/// The point of the scene that is at `window` in the tile, going by the whole image's viewport.
dvec3 point_at(const Tile& tile, const dmat4& view_projection, dvec3 window) {
    const double width = tile.image_size.width * tile.view_scale[0];
    const double height = tile.image_size.height * tile.view_scale[1];
    const glm::dvec4 viewport((tile.image_size.width - width) / 2, (tile.image_size.height - height) / 2,
                              width, height);
    const dvec3 corner(tile.rect.x, tile.image_size.height - tile.rect.y - tile.rect.height, 0);
    return glm::unProject(window + corner, dmat4(1), view_projection, viewport);
}

dvec3 any_place_in(const Tile& tile) {
    return {near(0.5, 0.5) * tile.rect.width, near(0.5, 0.5) * tile.rect.height, near(0.5, 0.4)};
}

bool lands_on(dvec3 window, const Tile& tile, const dmat4& cropped, dvec3 point, double pixels = 1e-5) {
    const glm::dvec4 viewport(0, 0, tile.rect.width, tile.rect.height);
    return glm::distance(glm::project(point, dmat4(1), cropped, viewport), window) < pixels;
}

RC_GTEST_PROP(Tile, ACropPutsEveryPointWhereTheWholeImageHasItSoThereAreNoSeams, ()) {
    const Tile tile = any_tile();
    const dmat4 whole = any_view_projection();
    const dvec3 window = any_place_in(tile);
    const dvec3 point = point_at(tile, whole, window);
    RC_ASSERT(lands_on(window, tile, to_glm(tile.crop(to_mural(whole))), point));
    RC_ASSERT(lands_on(window, tile, to_glm(tile.clip_matrix_d()) * whole, point));
}

RC_GTEST_PROP(Tile, ACropInFloatsIsGoodToAFractionOfAPixel, ()) {
    const Tile tile = any_tile();
    const glm::mat4 whole(glm::perspective(near(1, 0.8), tile.image_size.aspect(), 1.0, 50.0));
    const dvec3 window = any_place_in(tile);
    const dvec3 point = point_at(tile, whole, window);
    const auto widened = [](const Matrix& matrix) { return dmat4(std::bit_cast<glm::mat4>(matrix)); };
    RC_ASSERT(lands_on(window, tile, widened(tile.crop(std::bit_cast<Matrix>(whole))), point, 0.05));
    RC_ASSERT(lands_on(window, tile, widened(tile.clip_matrix()) * dmat4(whole), point, 0.05));
}

RC_GTEST_PROP(Tile, ACroppedFrustumServesGlFrustumAndGlOrtho, ()) {
    const Tile tile = any_tile();
    const Frustum whole = any_frustum();
    const auto [left, right, bottom, top, z_near, z_far] = whole;
    const dvec3 window = any_place_in(tile);
    RC_ASSERT(lands_on(window, tile, to_glm(tile.crop(whole).perspective_matrix()),
                       point_at(tile, glm::frustum(left, right, bottom, top, z_near, z_far), window)));
    RC_ASSERT(lands_on(window, tile, to_glm(tile.crop(whole).orthographic_matrix()),
                       point_at(tile, glm::ortho(left, right, bottom, top, z_near, z_far), window)));
}

RC_GTEST_PROP(Tile, PlanesKeepAFatPointThatReachesOverTheBorderAndNothingFurther, ()) {
    const Tile tile = any_tile();
    const dmat4 whole = any_view_projection();
    const int margin = between(0, 20);
    const FrustumPlanes planes = tile.planes(to_mural(whole), margin);
    const int axis = between(0, 2);
    const bool far_side = *rc::gen::arbitrary<bool>();
    const dvec3 middle(tile.rect.width / 2.0, tile.rect.height / 2.0, 0.5);
    for (const double beyond : {-0.01, 0.01}) {
        dvec3 window = middle;
        window[axis] += (far_side ? 1 : -1) * (middle[axis] + (axis < 2 ? margin : 0) + beyond / 4);
        const auto point = std::bit_cast<std::array<double, 3>>(point_at(tile, whole, window));
        RC_ASSERT(planes.touches_sphere(point, 0) == (beyond < 0));
        RC_ASSERT(planes.touches_box(point, point) == (beyond < 0));
    }
}

RC_GTEST_PROP(Tile, ARasterPositionIsGivenEvenOutsideTheTile, ()) {
    const Tile tile = any_tile();
    Tile image = tile;
    image.rect = Rect::of(tile.image_size);
    const dmat4 whole = any_view_projection();
    const auto position = [&](dvec3 window) {
        return tile.raster_position(to_mural(whole),
                                    std::bit_cast<std::array<double, 3>>(point_at(image, whole, window)));
    };
    const dvec3 window(near(0.5, 0.49) * image.rect.width, near(0.5, 0.49) * image.rect.height,
                       near(0.5, 0.4));
    const auto [x, y] = tile.frag_coord_offset();
    const dvec3 found = std::bit_cast<dvec3>(position(window).value_or(std::array{1e9, 1e9, 1e9}));
    RC_ASSERT(glm::distance(found + dvec3(x, y, 0), window) < 1e-5);
    RC_ASSERT(!position({-0.1, window.y, window.z}));
}

constexpr Tile top_right{.image_size = {200, 100}, .rect = {150, 0, 50, 30}};

TEST(Tile, TheOffsetForGradientsCountsFromTheBottomLeft) {
    EXPECT_THAT(top_right.frag_coord_offset(), testing::ElementsAre(150, 70));
}

TEST(Tile, PlanesMeasureInSceneUnits) {
    const FrustumPlanes planes = top_right.planes(Frustum{0, 200, 0, 100, 1, 9}.orthographic_matrix());
    EXPECT_TRUE(planes.touches_sphere({140, 80, -5}, 10.1));
    EXPECT_FALSE(planes.touches_sphere({140, 80, -5}, 9.9));
    EXPECT_TRUE(planes.touches_box({0, 0, -99}, {999, 71, 99}));
    EXPECT_FALSE(planes.touches_box({0, 0, -99}, {999, 69, 99}));
}

TEST(Tile, AnInfiniteFarPlaneCullsNothingAheadAndNothingBehindIsPlaced) {
    const MatrixD endless{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0};
    EXPECT_TRUE(top_right.planes(endless).touches_sphere({8e11, 8e11, -1e12}, 0));
    EXPECT_FALSE(top_right.raster_position(endless, {0, 0, 5}));
}

TEST(Tile, AFrustumFromAnAngleIsThatOfGluPerspective) {
    EXPECT_THAT(Frustum::perspective(40, 1.5, 2, 30).perspective_matrix(),
                testing::Pointwise(testing::DoubleNear(1e-12),
                                   to_mural(glm::perspective(glm::radians(40.0), 1.5, 2.0, 30.0))));
}

TEST(Tile, WhenTheViewportCropsOnlyThePlanesNarrow) {
    Tile tile = top_right;
    tile.cropped_by_viewport = true;
    const MatrixD whole = Frustum{}.perspective_matrix();
    EXPECT_EQ(tile.crop(whole), whole);
    EXPECT_EQ(tile.crop(Frustum{}).perspective_matrix(), whole);
    EXPECT_FALSE(tile.planes(whole).touches_sphere({0, 0, -5}, 0));
}

}  // namespace
}  // namespace mural::test
