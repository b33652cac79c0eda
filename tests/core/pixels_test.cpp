#include "image/samples.hpp"

#include <algorithm>
#include <cmath>

namespace mural::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using Byte = std::uint8_t;
using Word = std::uint16_t;

template <typename To, typename From = Byte>
std::vector<To> converted(const std::vector<From>& samples, PixelFormat from, PixelFormat to) {
    return samples_of<To>(Image(row_of(from, samples).view(), to).view());
}

TEST(Pixels, ChannelsAreReorderedAddedAndDropped) {
    const PixelFormat bgra{Channels::bgra, Sample::u8, Alpha::straight};
    EXPECT_THAT(converted<Byte>({1, 2, 3, 4}, bgra, rgba8), ElementsAre(3, 2, 1, 4));
    EXPECT_THAT(converted<Byte>({1, 2, 3, 4}, bgra, rgb8), ElementsAre(3, 2, 1));
    EXPECT_THAT(converted<Byte>({1, 2, 3, 4}, bgra, gray8), ElementsAre(3));
    EXPECT_THAT(converted<Byte>({1, 2, 3}, rgb8, bgra), ElementsAre(3, 2, 1, 255));
    EXPECT_THAT(converted<Byte>({7}, gray8, rgba8), ElementsAre(7, 7, 7, 255));
}

TEST(Pixels, TheFourthChannelOfAnOpaquePictureIsIgnored) {
    EXPECT_THAT(converted<Byte>({1, 2, 3, 4}, {}, premultiplied8), ElementsAre(1, 2, 3, 255));
    EXPECT_THAT(converted<Word>({1, 2, 3, 4}, {}, with(rgba8, Sample::u16)),
                ElementsAre(257, 514, 771, 65535));
}

TEST(Pixels, EveryByteSurvivesATripThroughAnyWiderFormat) {
    std::vector<Byte> bytes(256);
    std::ranges::generate(bytes, [next = 0]() mutable { return next++; });
    for (const Sample sample : {Sample::u16, Sample::f16, Sample::f32}) {
        for (const ColorSpace space : {ColorSpace::srgb, ColorSpace::linear}) {
            const Image wide(row_of(gray8, bytes).view(), with({Channels::bgra}, sample, space));
            EXPECT_EQ(samples_of<Byte>(Image(wide.view(), gray8).view()), bytes);
        }
    }
}

TEST(Pixels, TheSrgbCurveIsRightToSixteenBits) {
    std::vector<Word> words(65536);
    std::ranges::generate(words, [next = 0]() mutable { return next++; });
    const PixelFormat encoded = with(gray8, Sample::u16);
    const PixelFormat linear = with(gray8, Sample::f32, ColorSpace::linear);
    const std::vector<float> light = converted<float>(words, encoded, linear);
    for (const Word word : words) {
        const double value = word / 65535.0;
        ASSERT_NEAR(light[word], value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4),
                    1e-6);
    }
    EXPECT_EQ(converted<Word>(light, linear, encoded), words);
}

TEST(Pixels, FloatsOutOfRangeAreClampedOnlyForIntegers) {
    const std::vector<float> wild{-1, 4, NAN, INFINITY};
    const PixelFormat linear = with(gray8, Sample::f32, ColorSpace::linear);
    EXPECT_THAT(converted<Byte>(wild, linear, gray8), ElementsAre(0, 255, 0, 255));
    EXPECT_THAT(converted<Word>(wild, linear, with(gray8, Sample::u16)), ElementsAre(0, 65535, 0, 65535));
    EXPECT_THAT(converted<Word>(wild, linear, with(gray8, Sample::f16, ColorSpace::linear)),
                ElementsAre(0xBC00, 0x4400, testing::Gt(0x7C00), 0x7C00));
}

TEST(Pixels, AlphaIsDividedOutAndMultipliedIn) {
    EXPECT_THAT(converted<Byte>({51, 20, 0, 51, 0, 0, 0, 0, 9, 8, 7, 255}, premultiplied8, rgba8),
                ElementsAre(255, 100, 0, 51, 0, 0, 0, 0, 9, 8, 7, 255));
    EXPECT_THAT(converted<Byte>({255, 100, 0, 51, 9, 9, 9, 0}, rgba8, premultiplied8),
                ElementsAre(51, 20, 0, 51, 0, 0, 0, 0));
}

TEST(Pixels, TheCurveIsAppliedToColourWithoutItsAlpha) {
    const auto fifth = FloatNear(0.2F, 1e-5F);
    EXPECT_THAT(converted<float>({51, 0, 51, 51}, premultiplied8,
                                 with(premultiplied8, Sample::f32, ColorSpace::linear)),
                ElementsAre(fifth, 0, fifth, fifth));
}

TEST(Pixels, DataNeverGoesThroughTheCurve) {
    EXPECT_THAT(converted<Byte>(std::vector{0.2F}, with(gray8, Sample::f32, ColorSpace::data), gray8),
                ElementsAre(51));
}

TEST(Pixels, LabelsAreNeverScaled) {
    using Labels = std::vector<std::uint32_t>;
    const PixelFormat narrow = with(gray8, Sample::u16, ColorSpace::data);
    EXPECT_THAT(converted<Word>(Labels{1, 65535}, labels, narrow), ElementsAre(1, 65535));
    EXPECT_THAT([&] { converted<Word>(Labels{65536}, labels, narrow); },
                fails_with(ErrorCode::too_large, ".tif"));
    EXPECT_THAT([] { converted<Byte>(Labels{1}, labels, gray8); }, fails_with(ErrorCode::invalid_argument));
}

TEST(Pixels, AnOddWidthWithAPaddedOrNegativeStrideIsNotSheared) {
    const Image whole = painted({9, 4}, rgba8, [](int x, int y) { return std::array{x, y, 0, 255}; });
    const Image copy(whole.view().part({2, 1, 5, 3}).flipped(), rgb8);
    const Image expected = painted({5, 3}, rgb8, [](int x, int y) { return std::array{x + 2, 3 - y, 0, 0}; });
    EXPECT_TRUE(same_pixels(copy.view(), expected.view()));
}

TEST(Pixels, ImpossibleSizesAreRefused) {
    EXPECT_THAT([] { Image({4, 0}, rgb8); }, fails_with(ErrorCode::invalid_argument));
    EXPECT_THAT([] { Image({INT32_MAX, INT32_MAX}, with(rgba8, Sample::f32)); },
                fails_with(ErrorCode::out_of_memory));
    EXPECT_THAT([] { convert_pixels(noise({2, 3}, rgb8).view(), Image({3, 2}, rgb8).view()); },
                fails_with(ErrorCode::invalid_argument, "2 x 3"));
}

}  // namespace
}  // namespace mural::test
