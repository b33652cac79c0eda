#include "image/samples.hpp"

#include <cmath>

namespace mural::test {
namespace {

TEST(Sizing, NamedSheetsHaveTheirStandardSizes) {
    constexpr double one_pixel_a_millimetre = 25.4;
    EXPECT_EQ(paper_size("A0", 300), (Size{9933, 14043}));
    EXPECT_EQ(paper_size("a4", 300), (Size{2480, 3508}));
    EXPECT_EQ(paper_size("A6", one_pixel_a_millimetre), (Size{105, 148}));
    EXPECT_EQ(paper_size("B5", one_pixel_a_millimetre), (Size{176, 250}));
    EXPECT_EQ(paper_size("Letter", 100), (Size{850, 1100}));
    EXPECT_EQ(paper_size("LEGAL", 100), (Size{850, 1400}));
    EXPECT_EQ(paper_size("Tabloid", 100, true), (Size{1700, 1100}));
}

TEST(Sizing, AMeasuredSheetKeepsItsDirectionUnlessItIsTurned) {
    EXPECT_EQ(paper_size("600x400mm", 254), (Size{6000, 4000}));
    EXPECT_EQ(paper_size("60x40cm", 254, true), (Size{6000, 4000}));
    EXPECT_EQ(paper_size("24x36.5in", 10), (Size{240, 365}));
    EXPECT_EQ(paper_size("24x36.5in", 10, true), (Size{365, 240}));
}

TEST(Sizing, NonsenseForPaperIsRefusedWithWhatWouldDo) {
    for (const char* paper :
         {"", "A7", "A10", "600x400", "x4mm", "6xmm", "0x4mm", "-6x4mm", "nanx4mm", "6x4mmm"}) {
        EXPECT_THAT([&] { paper_size(paper, 300); }, fails_with(ErrorCode::invalid_argument, "600x400mm"))
            << paper;
    }
    EXPECT_THAT([] { paper_size("A4", NAN); }, fails_with(ErrorCode::invalid_argument, "dpi"));
    EXPECT_THAT([] { paper_size("A0", 1e30); }, fails_with(ErrorCode::too_large));
}

TEST(Sizing, MagnifyingRoundsAndCannotOverflow) {
    EXPECT_EQ(magnified({801, 600}, 2.7), (Size{2163, 1620}));
    EXPECT_THAT([] { magnified({800, 600}, -2); }, fails_with(ErrorCode::invalid_argument));
    EXPECT_THAT([] { magnified({800, 600}, 1e12); }, fails_with(ErrorCode::too_large));
}

TEST(Sizing, ReducingKeepsTheShapeAndAtLeastOnePixelAndNeverEnlarges) {
    EXPECT_EQ(reduced({3000, 4000}, 1000), (Size{750, 1000}));
    EXPECT_EQ(reduced({100'000, 3}, 100), (Size{100, 1}));
    EXPECT_EQ(reduced({30, 20}, 1000), (Size{30, 20}));
}

TEST(Sizing, TheLimitsOfAnImageAreExact) {
    EXPECT_NO_THROW(check_image_size({500'000, 500'000}));
    EXPECT_NO_THROW(check_image_size({max_image_side, 1}));
    EXPECT_THAT([] { check_image_size({500'000, 500'001}); }, fails_with(ErrorCode::too_large));
    EXPECT_THAT([] { check_image_size({1, max_image_side + 1}); }, fails_with(ErrorCode::too_large));
    EXPECT_THAT([] { check_image_size({-5, -5}); }, fails_with(ErrorCode::invalid_argument));
}

}  // namespace
}  // namespace mural::test
