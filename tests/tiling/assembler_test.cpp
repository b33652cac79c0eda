#include "image/samples.hpp"

#include <atomic>
#include <semaphore>
#include <thread>

namespace mural::test {
namespace {

void add_tile(Assembler& assembler, const TilePlan& plan, std::int64_t index) {
    const Tile tile = plan.tile(index);
    assembler.add(tile, noise(tile.rect.size(), rgb8).view());
}

TEST(Assembler, TilesInAnyOrderWithinABandMakeThePictureWithoutTheirGuardBands) {
    const Image picture = noise({101, 67}, rgba8);
    const Rect region{5, 3, 89, 61};
    const TilePlan plan({.size = picture.size(), .region = region, .tile = {36, 13}, .guard_band = 3});
    for (const RowOrder order : {RowOrder::top_down, RowOrder::bottom_up}) {
        MemorySink sink(region.size(), rgba8);
        Assembler assembler(plan, sink, {Channels::bgra, Sample::u8, Alpha::straight}, order);
        for (int band = 0; band < plan.tile_count(); band += 3) {
            for (const int column : {2, 0, 1}) {
                const Tile tile = plan.tile(band + column);
                Image drawn =
                    painted(tile.rect.size(), rgba8, [](int, int) { return std::array{1, 2, 3, 4}; });
                convert_pixels(picture.view().part(tile.kept),
                               drawn.view().part(tile.kept.relative_to(tile.rect)));
                assembler.add(tile, drawn.view());
            }
        }
        assembler.finish();
        EXPECT_TRUE(same_pixels(sink.image().view(), picture.view().part(region)));
    }
}

TEST(Assembler, ASinkThatLagsHoldsDrawingBack) {
    const TilePlan plan({.size = {8, 50}, .tile = {8, 1}});
    std::counting_semaphore<> filled(0);
    std::atomic<int> written = 0;
    // The sink waits until drawing is as far ahead as it may be, which also shows that the two overlap.
    FunctionSink sink({8, 50}, [&](int y, ImageView) {
        for (int i = 0; i < (y == 0 ? plan.bands_in_flight() : 0); ++i) filled.acquire();
        std::this_thread::yield();
        ++written;
    });
    Assembler assembler(plan, sink, rgb8);
    for (int band = 0; band < 50; ++band) {
        add_tile(assembler, plan, band);
        EXPECT_LT(band - written, plan.bands_in_flight());
        filled.release();
    }
    assembler.flush();
    EXPECT_EQ(written, 50);
    EXPECT_FALSE(sink.published);
}

TEST(Assembler, ASinksExceptionReachesTheCallerAndNothingIsPublished) {
    const TilePlan plan({.size = {8, 20}, .tile = {8, 1}});
    for (const int bad_row : {0, 19}) {
        FunctionSink sink({8, 20}, [&](int y, ImageView) {
            if (y == bad_row) throw std::domain_error("no room");
        });
        Assembler assembler(plan, sink, rgb8);
        const auto draw_all = [&] {
            for (int band = 0; band < 20; ++band) add_tile(assembler, plan, band);
            assembler.finish();
        };
        EXPECT_THROW(draw_all(), std::domain_error);
        EXPECT_THROW(assembler.finish(), std::domain_error);
        EXPECT_FALSE(sink.published);
    }
}

TEST(Assembler, TilesThatWouldLeaveAHoleAreRefused) {
    const auto refused = [](const char* words) { return fails_with(ErrorCode::invalid_argument, words); };
    const TilePlan plan({.size = {8, 8}, .tile = {4, 4}});
    MemorySink sink({8, 8});
    Assembler assembler(plan, sink, rgb8);
    add_tile(assembler, plan, 0);
    EXPECT_THAT([&] { add_tile(assembler, plan, 0); }, refused("twice"));
    EXPECT_THAT([&] { add_tile(assembler, plan, 2); }, refused("out of order"));
    EXPECT_THAT([&] { assembler.commit(plan.tile(3).kept); }, refused("out of order"));
    EXPECT_THAT([&] { assembler.add(plan.tile(1), noise({4, 3}, rgb8).view()); }, refused("4 x 3"));
    EXPECT_THAT([&] { assembler.finish(); }, refused("only 0 of 8 rows"));
    EXPECT_THAT([&] { Assembler(TilePlan({.size = {9, 8}}), sink, rgb8); }, refused("9 x 8"));
}

}  // namespace
}  // namespace mural::test
