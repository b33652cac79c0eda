#include "image/samples.hpp"
#include "support/generators.hpp"

namespace mural::test {
namespace {

/// Images from one pixel up to the limit, with regions, guard bands, and given or chosen tiles.
PlanOptions any_plan() {
    const int longest = *rc::gen::element(3, 40, 5000, max_image_side);
    PlanOptions options{.size = {between(1, longest), between(1, longest)}};
    if (*rc::gen::arbitrary<bool>()) {
        const int x = between(0, options.size.width - 1);
        const int y = between(0, options.size.height - 1);
        options.region = {x, y, between(1, options.size.width - x), between(1, options.size.height - y)};
    }
    options.guard_band = between(0, 1) * between(1, longest / 3);
    const auto side = [&] { return 2 * options.guard_band + between(1 + longest / 40, longest); };
    options.largest_tile = {side(), side()};
    options.tile_pixels = std::int64_t{side()} * side();
    options.memory_budget = std::size_t{8} * options.size.width * side();
    if (*rc::gen::arbitrary<bool>()) options.tile = {side(), side()};
    return options;
}

/// Each kept part must begin where the last one ended, in reading order.
bool covers_exactly(const TilePlan& plan) {
    const Rect region = plan.region();
    int x = region.x;
    int y = region.y;
    for (std::int64_t i = 0; i < plan.tile_count(); ++i) {
        const Rect kept = plan.tile(i).kept;
        const int height = std::min(plan.band_height(), region.y_end() - y);
        if (!region.contains(kept) || kept != Rect{x, y, kept.width, height}) return false;
        x = kept.x_end() == region.x_end() ? region.x : kept.x_end();
        if (x == region.x) y += height;
    }
    return y == region.y_end();
}

RC_GTEST_PROP(TilePlan, KeptPartsCoverTheRegionExactlyOnce, ()) {
    const PlanOptions options = any_plan();
    const TilePlan plan(options);
    RC_ASSERT(plan.region() == (options.region.empty() ? Rect::of(options.size) : options.region));
    RC_ASSERT(covers_exactly(plan));
}

RC_GTEST_PROP(TilePlan, TilesHaveOneSizeAndAFullGuardBandWithinTheImage, ()) {
    const PlanOptions options = any_plan();
    const TilePlan plan(options);
    const Rect image = Rect::of(options.size);
    RC_ASSERT(Rect::of(options.largest_tile).contains(Rect::of(plan.tile_size())));
    RC_ASSERT(options.tile.empty() || Rect::of(options.tile).contains(Rect::of(plan.tile_size())));
    for (std::int64_t i = 0; i < plan.tile_count(); ++i) {
        const Tile tile = plan.tile(i);
        RC_ASSERT(tile.image_size == options.size && tile.rect.size() == plan.tile_size());
        RC_ASSERT(image.contains(tile.rect));
        RC_ASSERT(tile.rect.contains(tile.kept.grown(options.guard_band).intersected(image)));
    }
}

TEST(TilePlan, PrimeSizesKeepTheirLastTiles) {
    const TilePlan plan({.size = {1009, 701}, .tile = {97, 61}});
    EXPECT_TRUE(covers_exactly(plan));
    ASSERT_EQ(plan.tile_count(), 11 * 12);
    EXPECT_EQ(plan.tile(131).kept, (Rect{970, 671, 39, 30}));
    EXPECT_EQ(plan.tile(131).rect, (Rect{912, 640, 97, 61}));
}

TEST(TilePlan, ChosenTilesAreModestAndTheirBandsFitTheBudgetAtAnyHeight) {
    for (const Size size :
         {Size{8192, 8192}, {32768, 32768}, {32768, 327'680}, {499'979, 499'979}, {7, 1'000'003}}) {
        SCOPED_TRACE(size);
        const TilePlan plan({.size = size});
        EXPECT_TRUE(covers_exactly(plan));
        EXPECT_LE(plan.tile_size().area(), PlanOptions{}.tile_pixels);
        EXPECT_GE(plan.bands_in_flight(), 2);
        EXPECT_LE(std::size_t{4} * size.width * plan.band_height() * plan.bands_in_flight(),
                  default_memory_budget);
    }
}

TEST(TilePlan, ASmallerTileForARetryKeepsItsGuardBand) {
    const TilePlan plan({.size = {100, 100}, .tile = {60, 60}, .guard_band = 5});
    EXPECT_EQ(plan.tile_around({25, 0, 25, 20}, {35, 30}).rect, (Rect{20, 0, 35, 30}));
    EXPECT_THAT([&] { (void)plan.tile_around({0, 0, 9, 9}, {101, 30}); },
                fails_with(ErrorCode::invalid_argument));
    EXPECT_THAT([&] { (void)plan.tile_around({0, 0, 40, 9}, {30, 30}); },
                fails_with(ErrorCode::invalid_argument));
}

TEST(TilePlan, WhatCannotBePlannedIsRefusedByName) {
    const auto planning = [](PlanOptions options) { return [options] { return TilePlan(options); }; };
    const auto refused = [](const char* words) { return fails_with(ErrorCode::invalid_argument, words); };
    const Size size{100, 100};
    EXPECT_THAT(planning({}), refused("empty"));
    EXPECT_THAT(planning({.size = size, .region = {1, 0, 100, 5}}), refused("region"));
    EXPECT_THAT(planning({.size = size, .region = {INT32_MAX, 0, INT32_MAX, 5}}), refused("region"));
    EXPECT_THAT(planning({.size = size, .tile = {10, 0}}), refused("10 x 0"));
    EXPECT_THAT(planning({.size = size, .tile = {20, 20}, .guard_band = 10}), refused("guard band"));
    EXPECT_THAT(planning({.size = size, .guard_band = -1}), refused("guard band"));
    EXPECT_THAT(planning({.size = size, .pixel_bytes = 0}), refused("0 bytes"));
    EXPECT_THAT(planning({.size = {INT32_MAX, 5}}), fails_with(ErrorCode::too_large));
    EXPECT_THAT([&] { (void)TilePlan({.size = size}).tile(1); }, refused("no tile 1"));
}

}  // namespace
}  // namespace mural::test
