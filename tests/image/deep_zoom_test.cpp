#include "image/samples.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"

#include <fmt/format.h>

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class DeepZoom : public testing::Test {
protected:
    void write(Size size, const FileOptions& options = {}) const {
        write_image(folder / "a.dzi", noise(size, rgb8).view(), options);
    }

    /// Joins the tiles that the format prescribes for a level of this size.
    [[nodiscard]] Image level(int number, Size size) const {
        Image image(size, rgba8);
        for (int y = 0; y < size.height; y += 256) {
            for (int x = 0; x < size.width; x += 256) {
                convert_pixels(
                    read_png(folder / fmt::format("a_files/{}/{}_{}.png", number, x / 256, y / 256)).view(),
                    image.view().part(Rect::of(size).intersected({x, y, 256, 256})));
            }
        }
        return image;
    }

    TempFolder folder;
};

TEST_F(DeepZoom, EveryLevelIsThereDownToOnePixel) {
    const Image picture = patchwork({1028, 516}, rgba8);
    write_in_bands(*open_image(folder / "a.dzi", picture.size(), rgba8, {.threads = 3}), picture.view(), 100);
    EXPECT_THAT(read_file(folder / "a.dzi"), AllOf(HasSubstr(R"(Format="png" Overlap="0" TileSize="256")"),
                                                   HasSubstr(R"(<Size Width="1028" Height="516"/>)")));
    EXPECT_TRUE(same_pixels(level(11, picture.size()).view(), picture.view()));

    MemorySink half({514, 258}, rgba8);
    write_in_bands(*shrink_into(half, picture.size()), picture.view(), 516);
    EXPECT_TRUE(same_pixels(level(10, half.size()).view(), half.image().view()));

    constexpr int tiles = 15 + 6 + 2 + 9;
    EXPECT_EQ(folder.list().size(), 3 + 12 + tiles);
}

TEST_F(DeepZoom, OddLevelsRoundUpAndKeepTheirColour) {
    const auto orange = [](int, int) { return Rgba{250, 120, 10, 255}; };
    Size size{771, 5};
    write_image(folder / "a.dzi", painted(size, rgb8, orange).view());
    for (int number = 10; number >= 0; --number, size = {(size.width + 1) / 2, (size.height + 1) / 2}) {
        EXPECT_TRUE(same_pixels(level(number, size).view(), painted(size, rgba8, orange).view())) << number;
    }
}

TEST_F(DeepZoom, AQualityMakesJpegTiles) {
    const Image picture = painted({300, 200}, rgb8, [](int x, int y) { return Rgba{x / 2, y, 90, 0}; });
    write_image(folder / "a.dzi", Image(picture.view(), {}).view(), {.quality = 95});
    EXPECT_THAT(read_file(folder / "a.dzi"), HasSubstr(R"(Format="jpg")"));
    EXPECT_LE(largest_difference(read_with_vips(folder / "a_files/9/1_0.jpg").view(),
                                 picture.view().part({256, 0, 44, 200})),
              4);
}

TEST_F(DeepZoom, ReplacingAPictureDeletesItsTilesAndNoOtherFile) {
    write({300, 9}, {.quality = 80});
    const std::array others{"a_files/notes.txt", "a_files/0/0_0.gif", "a_files/9/7_7.jpg",
                            "a_files/mine/0_0.jpg"};
    for (const char* name : others) folder.write(name, name);
    write({1, 1});
    for (const char* name : others) EXPECT_EQ(read_file(folder / name), name);
    EXPECT_THAT(folder.list(), ElementsAre("a.dzi", "a.html", "a_files", "a_files/0", "a_files/0/0_0.gif",
                                           "a_files/0/0_0.png", "a_files/9", "a_files/9/7_7.jpg",
                                           "a_files/mine", "a_files/mine/0_0.jpg", "a_files/notes.txt"));
}

TEST_F(DeepZoom, SomeoneElsesFileInTheWayIsRefusedAndKept) {
    for (const char* name : {"a.html", "a_files", "a_files/1", "a_files/1/0_0.png"}) {
        const TempFolder other;
        other.write(name, "mine");
        const std::vector<std::string> before = other.list();
        EXPECT_THAT([&] { open_image(other / "a.dzi", {2, 2}, rgb8); }, fails_with(ErrorCode::io, name));
        EXPECT_EQ(read_file(other / name), "mine");
        EXPECT_EQ(other.list(), before);
    }
}

TEST_F(DeepZoom, AFileThatAppearsWhileDrawingIsKeptToo) {
    for (const char* name : {"a.html", "a_files/1/0_0.png"}) {
        const TempFolder other;
        const auto write_past_it = [&] {
            const auto sink = open_image(other / "a.dzi", {2, 2}, rgb8);
            other.write(name, "mine");
            write_in_bands(*sink, noise({2, 2}, rgb8).view(), 2);
        };
        EXPECT_THAT(write_past_it, fails_with(ErrorCode::io, name));
        EXPECT_EQ(read_file(other / name), "mine");
    }
}

TEST_F(DeepZoom, TheDescriptorCannotTakeThePagesName) {
    EXPECT_THAT([&] { open_image(folder / "a.html", {2, 2}, rgb8, {.format = FileFormat::deep_zoom}); },
                fails_with(ErrorCode::invalid_argument, ".dzi"));
}

TEST_F(DeepZoom, ThePageShowsThePictureAndZoomsToEveryPixelWhateverItsName) {
    const Outcome chromium = run({"sh", "-c", "command -v node >/dev/null && command -v chromium"});
    if (chromium.status != 0) GTEST_SKIP() << "chromium or node is not on the PATH";
    if (!fs::exists(MURAL_BROWSER_MODULES)) GTEST_SKIP() << "scripts/setup-browser has not been run";

    // The last quarter is a chequerboard of single pixels, which only the full size shows as other than gray.
    const std::array<Rgba, 4> quarters{
        {{220, 30, 40, 255}, {20, 180, 60, 255}, {30, 60, 200, 255}, {188, 188, 188, 255}}};
    const Image picture = painted({2400, 1600}, rgb8, [&](int x, int y) {
        const int quarter = x / 1200 + y / 800 * 2;
        const int square = (x + y) % 2 * 255;
        return quarter < 3 ? quarters.at(quarter) : Rgba{square, square, square, 255};
    });
    const std::string name = "<!--<script>\"'+oops()+'\\ &amp; #1? 100% \xC3\xA9";
    write_image(folder / (name + ".dzi"), picture.view());

    EXPECT_EQ(output_of({"node", MURAL_VIEW_PAGE, MURAL_BROWSER_MODULES,
                         chromium.out.substr(0, chromium.out.find('\n')), folder / (name + ".html"),
                         folder.path(), "1800,1200,600,400", "100.3,50.6,870,580", "420.3,430.7,210,140"}),
              name);

    constexpr Rect below_the_buttons{0, 40, 600, 360};
    const auto share_off_colour = [&](const char* photograph, Rect part, int quarter) {
        const Image expected = painted(part.size(), rgb8, [&](int, int) { return quarters.at(quarter); });
        return share_differing(read_png(folder / photograph).view().part(part), expected.view(), 1);
    };
    for (int quarter = 0; quarter < 4; ++quarter) {
        EXPECT_EQ(
            share_off_colour("0.png", {quarter % 2 * 300 + 5, quarter / 2 * 200 + 40, 290, 155}, quarter), 0)
            << quarter;
    }
    EXPECT_EQ(share_differing(read_png(folder / "1.png").view().part(below_the_buttons),
                              picture.view().part({1800, 1240, 600, 360}), 1),
              0);
    EXPECT_EQ(share_off_colour("2.png", below_the_buttons, 0), 0) << "seams below full size";
    EXPECT_EQ(share_off_colour("3.png", below_the_buttons, 0), 0) << "seams above full size";
}

}  // namespace
}  // namespace mural::test
