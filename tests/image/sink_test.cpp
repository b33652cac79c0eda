#include "image/samples.hpp"
#include "image/shrink.hpp"

#include <cmath>

namespace mural::test {
namespace {

using testing::Each;
using testing::ElementsAre;

Image shrunk(const Image& image, Size size, PixelFormat format, int band = 1000, int threads = 1) {
    MemorySink smaller(size, format);
    write_in_bands(*shrink_into(smaller, image.size(), threads), image.view(), band);
    return std::move(smaller).image();
}

TEST(Sink, RowsArriveInWholeMultiplesHoweverTheyAreBanded) {
    const Image picture = noise({5, 37}, rgb8);
    for (int band = 1; band <= 37; ++band) {
        int next = 0;
        const auto check = [&](int y, ImageView rows) {
            EXPECT_EQ(y, next);
            EXPECT_EQ(y % 8, 0);
            EXPECT_TRUE(same_pixels(rows, picture.view().rows(y, rows.size.height)));
            next = y + rows.size.height;
        };
        FunctionSink sink(picture.size(), check, 8);
        write_in_bands(sink, picture.view(), band);
        EXPECT_EQ(next, 37);
    }
}

TEST(Sink, RowsThatDoNotFitAreRefused) {
    const auto refused = [](const char* words) { return fails_with(ErrorCode::invalid_argument, words); };
    MemorySink sink({4, 3});
    sink.write(noise({4, 2}, rgb8).view());
    EXPECT_THAT([&] { sink.write(noise({5, 1}, rgb8).view()); }, refused("do not fit"));
    EXPECT_THAT([&] { sink.write(noise({4, 2}, rgb8).view()); }, refused("do not fit"));
    EXPECT_THAT([&] { sink.write(noise({4, 1}, rgba8).view()); }, refused("format changes"));
    EXPECT_THAT([&] { sink.finish(); }, refused("only 2 of 3"));
    sink.write(noise({4, 1}, rgb8).view());
    sink.finish();
    EXPECT_THAT([&] { sink.finish(); }, refused("finished"));
}

TEST(Sink, ASplitFeedsAndFinishesBothSinks) {
    const Image picture = noise({7, 9}, rgb8);
    MemorySink first(picture.size(), rgb8);
    int rows_seen = 0;
    FunctionSink second(picture.size(), [&](int, ImageView rows) { rows_seen += rows.size.height; });
    SplitSink both(first, second);
    write_in_bands(both, picture.view(), 4);
    EXPECT_TRUE(same_pixels(first.image().view(), picture.view()));
    EXPECT_EQ(rows_seen, 9);
    EXPECT_TRUE(second.published);
    MemorySink other({9, 7});
    EXPECT_THAT([&] { SplitSink(first, other); }, fails_with(ErrorCode::invalid_argument));
}

TEST(Sink, ASplitPublishesNeitherSinkIfOneFails) {
    FunctionSink good({2, 2}, [](int, ImageView) {});
    FunctionSink bad({2, 2}, [](int, ImageView) { throw std::domain_error("no room"); });
    SplitSink both(good, bad);
    EXPECT_THROW(both.write(noise({2, 2}, rgb8).view()), std::domain_error);
    EXPECT_THAT([&] { both.finish(); }, fails_with(ErrorCode::invalid_argument, "failed"));
    EXPECT_FALSE(good.published);
}

TEST(Shrink, AveragesInLinearLightSoEdgesDoNotDarken) {
    const auto stripes = [](int x, int) { return std::array{x % 2 * 255, 0, 0, 0}; };
    const auto middle = [&](PixelFormat format) {
        return *shrunk(painted({12, 12}, format, stripes), {6, 6}, format).view().pixel(3, 3);
    };
    EXPECT_EQ(middle(gray8), 188);
    EXPECT_NEAR(middle(with(gray8, Sample::u8, ColorSpace::data)), 127.5, 0.5);
}

TEST(Shrink, LeavesNoFringeOnATransparentBackground) {
    for (const PixelFormat format : {rgba8, premultiplied8}) {
        const int hidden = format.alpha == Alpha::straight ? 255 : 0;
        const Image edge = painted({40, 40}, format, [&](int x, int y) {
            return x > y ? std::array{200, 100, 50, 255} : std::array{0, hidden, hidden, 0};
        });
        const Image small = shrunk(edge, {10, 10}, rgba8);
        for (int x = 4; x < 7; ++x) {
            EXPECT_THAT(samples_of<std::uint8_t>(small.view().part({x, 5, 1, 1})),
                        ElementsAre(200, 100, 50, testing::AllOf(testing::Gt(0), testing::Lt(255))));
        }
    }
}

TEST(Shrink, KeepsOneColourUpToTheBordersAtAnyRatio) {
    const Image flat = painted({23, 23}, gray8, [](int, int) { return std::array{77, 0, 0, 0}; });
    for (int side = 1; side <= 23; ++side) {
        EXPECT_THAT(samples_of<std::uint8_t>(shrunk(flat, {side, 24 - side}, gray8).view()), Each(77))
            << side;
    }
}

TEST(Shrink, DoesNotShiftThePicture) {
    const PixelFormat data = with(rgb8, Sample::u8, ColorSpace::data);
    const Image ramps = painted({250, 150}, data, [](int x, int y) { return std::array{x, y, 0, 0}; });
    const Image expected =
        painted({50, 50}, data, [](int x, int y) { return std::array{5 * x + 2, 3 * y + 1, 0, 0}; });
    const Rect inner{1, 1, 48, 48};
    EXPECT_TRUE(same_pixels(shrunk(ramps, {50, 50}, data).view().part(inner), expected.view().part(inner)));
}

TEST(Shrink, GivesOnePictureForAnyBandsAndThreads) {
    const Image picture = patchwork({2503, 41}, rgba8);
    for (const Size size : {Size{1251, 20}, {2502, 40}, {97, 3}}) {
        const Image expected = shrunk(picture, size, rgba8);
        for (const int band : {1, 2, 7}) {
            EXPECT_TRUE(same_pixels(shrunk(picture, size, rgba8, band, 3).view(), expected.view()));
        }
    }
}

TEST(Shrink, ARegionWithAMarginMatchesThatPartOfTheWhole) {
    const Image picture = noise({60, 60}, rgb8);
    MemorySink part({7, 5}, rgb8);
    Workers workers(1);
    ShrinkSink sink({27, 25}, {3, 3}, {3, 5}, part, workers);
    write_in_bands(sink, picture.view().part({9, 13, 27, 25}), 4);
    EXPECT_TRUE(same_pixels(part.image().view(), shrunk(picture, {20, 20}, rgb8).view().part({4, 6, 7, 5})));
}

TEST(Shrink, InfiniteDepthStaysInfiniteAndReachesNoFurtherThanTheFilter) {
    const PixelFormat depth = with(gray8, Sample::f32, ColorSpace::data);
    const Image row = row_of<float>(depth, {2, 2, 2, 2, INFINITY, 2, 2, 2, 2});
    const Image column(ImageView::packed(row.view().data, {1, 9}, depth), depth);
    const auto expected = ElementsAre(testing::FloatEq(2), INFINITY, testing::FloatEq(2));
    EXPECT_THAT(samples_of<float>(shrunk(row, {3, 1}, depth).view()), expected);
    EXPECT_THAT(samples_of<float>(shrunk(column, {1, 3}, depth).view()), expected);
}

TEST(Shrink, RefusesToEnlargeOrToBlendLabels) {
    EXPECT_THAT([] { shrunk(noise({4, 4}, rgb8), {5, 2}, rgb8); },
                fails_with(ErrorCode::invalid_argument, "shrink"));
    EXPECT_THAT([] { shrunk(noise({4, 4}, labels), {2, 2}, labels); },
                fails_with(ErrorCode::invalid_argument, "labels"));
}

}  // namespace
}  // namespace mural::test
