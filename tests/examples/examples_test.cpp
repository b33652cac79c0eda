// Runs each example as a user would, and checks the picture that it writes.

#include "support/pictures.hpp"
#include "support/process.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>

namespace mural::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Size primes{641, 479};
constexpr Rgba white{255, 255, 255, 255};
constexpr Rgba dusk{20, 26, 51, 255};

std::string program(std::string_view name) {
    return built(fmt::format("example_{}", name));
}

std::string text(Size size) {
    return fmt::format("{}x{}", size.width, size.height);
}

auto is_near(Rgba color, int levels = 2) {
    return [=](Rgba pixel) {
        return std::equal(pixel.begin(), pixel.end(), color.begin(),
                          [=](int a, int b) { return std::abs(a - b) <= levels; });
    };
}

/// The share of pixels, from 0 to 1, that pass `test`.
double share_of(ImageView image, const std::function<bool(Rgba)>& test) {
    double count = 0;
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) count += test(pixel_at(image, x, y)) ? 1 : 0;
    }
    return count / static_cast<double>(image.size.area());
}

bool is_lit_window(Rgba pixel) {
    return is_near({255, 230, 140, 255})(pixel);
}

class Examples : public testing::Test {
protected:
    /// In one tile, unless `tile` is given.
    Image picture(std::string_view name, Size size, Size tile = {}) {
        const std::filesystem::path file = folder / "picture.png";
        output_of({program(name), file.string(), text(size), text(tile.empty() ? size : tile)});
        Image image = read_png(file);
        EXPECT_EQ(text(image.size()), text(size));
        return image;
    }

    /// The picture in odd tiles, after checking it against the one drawn whole.
    Image tiled_like_untiled(std::string_view name) {
        Image tiled = picture(name, primes, {131, 97});
        EXPECT_LE(share_differing(picture(name, primes).view(), tiled.view(), 2), 0.00005);
        return tiled;
    }

    TempFolder folder;
};

TEST_F(Examples, ThePosterShowsTheCityAtAnySize) {
    const Image small = tiled_like_untiled("poster");
    EXPECT_TRUE(is_near(dusk)(pixel_at(small.view(), 0, 0)));
    const double lit = share_of(small.view(), is_lit_window);
    EXPECT_GT(lit, 0.02);
    EXPECT_NEAR(share_of(picture("poster", primes * 3, {700, 500}).view(), is_lit_window), lit, 0.002);
}

TEST_F(Examples, WithNoDriverThePosterSaysWhyForEachBackEndAndTouchesNoFile) {
    const std::filesystem::path file = folder.write("poster.png", "the old picture");
    const Outcome outcome =
        run({"env", "-u", "DISPLAY", "__EGL_VENDOR_LIBRARY_FILENAMES=" + (folder / "none.json").string(),
             program("poster"), file.string()});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("EGL surfaceless: no installed EGL driver"));
    EXPECT_THAT(outcome.err, HasSubstr("GLX: DISPLAY is not set"));
    EXPECT_EQ(read_file(file), "the old picture");
}

TEST_F(Examples, TheTeapotShowsOnEachRectangleAndItsMipmapsKeepItsAverage) {
    const Image image = picture("teapot_texture", {1024, 512});
    const auto mean_blue = [&](Rect rect) {
        double sum = 0;
        for (int i = 0; i < rect.size().area(); ++i)
            sum += pixel_at(image.view(), rect.x + i % rect.width, rect.y + i / rect.width)[2];
        return sum / static_cast<double>(rect.size().area());
    };
    const auto is_copper = [](Rgba pixel) { return pixel[0] > 2 * pixel[2]; };
    EXPECT_TRUE(is_copper(pixel_at(image.view(), 256, 300)));
    EXPECT_TRUE(is_near({230, 230, 204, 255})(pixel_at(image.view(), 5, 5)));
    EXPECT_NEAR(share_of(image.view().part({0, 0, 512, 512}), is_copper), 0.2, 0.1);
    for (int side = 256; side >= 4; side /= 2) {
        EXPECT_NEAR(mean_blue({1024 - 2 * side, 512 - side, side, side}), mean_blue({0, 0, 512, 512}), 2)
            << side;
    }
}

TEST_F(Examples, TheTableCastsItsShadowAwayFromTheSun) {
    const Image image = picture("shadow_map", primes);
    EXPECT_EQ(share_of(image.view().part({320, 222, 30, 20}), is_near({89, 89, 89, 255})), 1);
    EXPECT_EQ(share_of(image.view().part({150, 280, 250, 40}), is_near({234, 234, 234, 255})), 1);
    EXPECT_TRUE(is_near({211, 117, 47, 255})(pixel_at(image.view(), 315, 130)));
}

TEST_F(Examples, EachStreamedFrameShowsItsOwnRing) {
    const Image image = picture("streamed_texture", {400, 100});
    for (int frame = 0; frame < 4; ++frame) {
        for (int ring = 0; ring < 4; ++ring) {
            EXPECT_EQ(pixel_at(image.view(), 100 * frame + 60 + 10 * ring, 50),
                      (ring == frame ? Rgba{255, 180, 80, 255} : Rgba{0, 30, 80, 255}));
        }
    }
}

TEST_F(Examples, EveryRecordedFrameIsSavedInItsPlace) {
    const Size size{200, 150};
    output_of({program("record_frames"), (folder / "turn").string(), text(size)});
    const auto frame = [&](int index) {
        return read_png(folder / fmt::format("turn/frame{}.png", index % 12));
    };
    EXPECT_EQ(folder.list().size(), 13U);
    for (int index = 0; index < 12; ++index) {
        EXPECT_GT(share_differing(frame(index).view(), frame(index + 1).view(), 2), 0.1) << index;
    }
    // The poster is seen from where the second frame is.
    EXPECT_EQ(share_differing(frame(1).view(), picture("poster", size).view(), 2), 0);
}

TEST_F(Examples, FixedFunctionCodeKeepsLabelsThatCrossTiles) {
    const Image whole = picture("fixed_function", primes);
    const Image in_crumbs = picture("fixed_function", primes, {19, 17});
    // X, Y and Z have 29 dots between them, here of 5 x 5 pixels.
    EXPECT_DOUBLE_EQ(share_of(in_crumbs.view(), is_near(white, 0)) * primes.area(), 29 * 25);
    EXPECT_LE(share_differing(whole.view(), in_crumbs.view(), 2), 0.00005);
    EXPECT_GT(share_of(whole.view(), [](Rgba pixel) { return pixel[2] > 150; }), 0.05);
}

TEST_F(Examples, BloomVignetteWideLinesAndTextBetrayNoTile) {
    const Image image = tiled_like_untiled("effects");
    EXPECT_EQ(pixel_at(image.view(), 22, 22), white);
    EXPECT_LT(pixel_at(image.view(), 640, 478)[2], pixel_at(image.view(), 320, 70)[2] / 2);

    const auto is_line = [](Rgba pixel) { return pixel[0] < 40 && pixel[1] > 150; };
    const auto is_glow = [](Rgba pixel) { return pixel[0] < 20 && pixel[1] > 40 && pixel[1] < 100; };
    const Image doubled = picture("effects", primes * 2, {400, 300});
    for (const auto& part : std::vector<std::function<bool(Rgba)>>{is_line, is_glow, is_near(white, 0)}) {
        const double share = share_of(image.view(), part);
        EXPECT_GT(share, 0.003);
        EXPECT_NEAR(share_of(doubled.view(), part), share, share / 10);
    }
}

TEST_F(Examples, AnOpenSceneGraphSceneComesOutTheSameInTiles) {
    if (!std::filesystem::exists(program("open_scene_graph")))
        GTEST_SKIP() << "OpenSceneGraph is not installed";
    const Image image = tiled_like_untiled("open_scene_graph");
    const auto strongest_channel = [&](int x, int y) {
        const Rgba pixel = pixel_at(image.view(), x, y);
        return std::max_element(pixel.begin(), pixel.begin() + 3) - pixel.begin();
    };
    EXPECT_EQ(pixel_at(image.view(), 0, 0), white);
    EXPECT_LT(pixel_at(image.view(), 160, 220)[1], 100);
    EXPECT_EQ(strongest_channel(160, 220), 0);
    EXPECT_EQ(strongest_channel(300, 260), 1);
    EXPECT_EQ(strongest_channel(510, 300), 2);
}

TEST_F(Examples, PixelsFromTheCpuAreTiledAndSavedWithNoGlLinked) {
    const Image image = tiled_like_untiled("without_gl");
    // The set has an area of about 1.5, in a view that is 3.2 wide.
    EXPECT_NEAR(share_of(image.view(), is_near({0, 0, 0, 255}, 0)) * 3.2 * 3.2 / primes.aspect(), 1.55, 0.06);

    const std::string libraries = output_of({"ldd", program("without_gl")});
    EXPECT_THAT(libraries, HasSubstr("libc.so"));
    EXPECT_THAT(libraries, Not(testing::ContainsRegex("lib(GL|EGL|OpenGL|X11|mural\\.)")));
    EXPECT_EQ(read_file(program("without_gl")).find("libEGL"), std::string::npos);
}

TEST_F(Examples, AProgramThatCallsNoGlItselfNeedsNoGlLibraryToStart) {
    const std::string libraries = output_of({"ldd", program("streamed_texture")});
    EXPECT_THAT(libraries, HasSubstr("libc.so"));
    EXPECT_THAT(libraries, Not(testing::ContainsRegex("lib(GL|EGL|OpenGL|X11)")));
}

}  // namespace
}  // namespace mural::test
