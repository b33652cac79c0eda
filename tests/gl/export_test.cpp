// The course of an export: steps, progress, cancelling, and failing without loss.

#include "drawing.hpp"

namespace mural::test {
namespace {

using Names = std::vector<std::string>;

class Exporting : public GlTest {
protected:
    testing::AssertionResult nothing_lost() {
        if (read_file(file) == "the old picture" && folder.list() == Names{"picture.png"}) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << "the folder has " << testing::PrintToString(folder.list());
    }

    const std::filesystem::path file = folder.write("picture.png", "the old picture");
    RenderOptions six_tiles{.size = {30, 20}, .tile = {10, 10}};
    int drawn = 0;
    const DrawTile count_and_clear = [this](const Tile&) {
        ++drawn;
        clear(green);
    };
};

TEST_F(Exporting, TheCallbackFindsColourDepthAndStencilBoundAndTheViewportSet) {
    const RenderReport report = render_image(context, file, six_tiles, [](const Tile& tile) {
        EXPECT_EQ(gl_rect(GL_VIEWPORT), Rect::of(tile.rect.size()));
        EXPECT_EQ(gl_integer(GL_DRAW_FRAMEBUFFER_BINDING), static_cast<int>(tile.framebuffer));
        for (const GLenum point : {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT}) {
            GLint type = GL_NONE;
            glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point,
                                                  GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
            EXPECT_NE(type, GL_NONE);
        }
    });
    EXPECT_EQ(report.size, (Size{30, 20}));
    EXPECT_EQ(report.tile_size, (Size{10, 10}));
    EXPECT_EQ(report.tiles, 6);
}

TEST_F(Exporting, EachStepDrawsOneTileAndOnlyTheLastReplacesTheFile) {
    Export first(context, file, six_tiles, count_and_clear);
    Export job = std::move(first);
    for (int step = 0; step < 6; ++step) {
        EXPECT_EQ(drawn, step);
        EXPECT_TRUE(job.step());
        EXPECT_EQ(read_file(file), "the old picture");
    }
    EXPECT_FALSE(job.step());
    EXPECT_FALSE(job.step());
    EXPECT_EQ(drawn, 6);
    EXPECT_EQ(job.progress().fraction(), 1);
    EXPECT_EQ(pixel_at(read_png(file).view(), 29, 19), bytes_of(green));
}

TEST_F(Exporting, ProgressRisesToTheWholePictureEvenOverTwoSweeps) {
    for (const int supersample : {1, 2}) {
        std::vector<std::int64_t> done;
        MemorySink depth(six_tiles.size, depth_pixels);
        six_tiles.supersample = supersample;
        six_tiles.transfer = Transfer::direct;
        six_tiles.layers = {.depth = depth, .projection = Frustum{}.perspective_matrix()};
        six_tiles.on_progress = [&](const Progress& progress) {
            EXPECT_EQ(progress.pixels_total, 600);
            done.push_back(progress.pixels_done);
        };
        render_image(context, file, six_tiles, count_and_clear);
        ASSERT_EQ(done.size(), supersample == 1 ? 6U : 24U + 6U);
        EXPECT_EQ(std::ranges::adjacent_find(done, std::greater_equal()), done.end());
        EXPECT_EQ(done.back(), 600);
    }
}

TEST_F(Exporting, CancellingStopsAtOnceAndLosesNothing) {
    six_tiles.preview = folder / "small.png";
    for (const int after : {0, 4, 6}) {
        drawn = 0;
        six_tiles.should_cancel = [&] { return drawn == after; };
        EXPECT_FAILS(cancelled, "cancelled", render_image(context, file, six_tiles, count_and_clear));
        EXPECT_EQ(drawn, after);
        EXPECT_TRUE(nothing_lost());
    }
}

TEST_F(Exporting, DestroyingAnUnfinishedExportLosesNothing) {
    for (const Transfer transfer : {Transfer::direct, Transfer::buffered}) {
        six_tiles.transfer = transfer;
        six_tiles.supersample = 2;
        {
            Export job(context, file, six_tiles, count_and_clear);
            for (int step = 0; step < 9; ++step) job.step();
        }
        EXPECT_TRUE(nothing_lost());
    }
}

TEST_F(Exporting, TheCallbacksExceptionComesOutAsItIsAndEndsTheExport) {
    Export job(context, file, six_tiles, [](const Tile& tile) {
        if (tile.rect.y > 0) throw std::domain_error("the host's own");
    });
    for (int step = 0; step < 3; ++step) job.step();
    EXPECT_THROW(job.step(), std::domain_error);
    EXPECT_TRUE(nothing_lost());
    EXPECT_FAILS(invalid_argument, "has failed", job.step());
}

TEST_F(Exporting, AGlErrorInATileIsReportedWithThatTile) {
    const auto draw = [](const Tile& tile) {
        if (tile.rect.x == 20) glEnable(0);
    };
    EXPECT_FAILS(gl_error, "GL_INVALID_ENUM", render_image(context, file, six_tiles, draw));
    EXPECT_FAILS(gl_error, "at (20, 0)", render_image(context, file, six_tiles, draw));
    EXPECT_TRUE(nothing_lost());
}

TEST_F(Exporting, ASinkThatFailsEndsTheExportAndPublishesNoOtherOutput) {
    struct FullDisk : ImageSink {
        explicit FullDisk(Size size) : ImageSink(size) {}
        void write_rows(int y, ImageView /*rows*/) override {
            if (y > 0) throw Error(ErrorCode::io, "the disk is full");
        }
    } depth(six_tiles.size);
    six_tiles.layers = {.depth = depth, .projection = Frustum{}.perspective_matrix()};
    EXPECT_FAILS(io, "the disk is full", render_image(context, file, six_tiles, count_and_clear));
    EXPECT_TRUE(nothing_lost());
}

TEST_F(Exporting, BadInputIsRefusedByNameBeforeAnyDrawing) {
    const auto run = [&](const RenderOptions& options) {
        render_image(context, file, options, count_and_clear);
    };
    const Size size{30, 20};
    EXPECT_FAILS(invalid_argument, "0 x 20", run({.size = {0, 20}}));
    EXPECT_FAILS(too_large, "", run({.size = {INT32_MAX, INT32_MAX}}));
    EXPECT_FAILS(invalid_argument, "not both", run({.size = size, .window = size, .magnification = 2}));
    EXPECT_FAILS(invalid_argument, "window's size", run({.magnification = 2}));
    EXPECT_FAILS(invalid_argument, "", run({.window = size, .magnification = -2}));
    EXPECT_FAILS(too_large, "", run({.window = size, .magnification = 1e300}));
    EXPECT_FAILS(invalid_argument, "region", run({.size = size, .region = {25, 0, 10, 10}}));
    EXPECT_FAILS(invalid_argument, "samples", run({.size = size, .samples = -1}));
    EXPECT_FAILS(invalid_argument, "supersampling", run({.size = size, .supersample = 17}));
    EXPECT_FAILS(invalid_argument, "guard band", run({.size = size, .guard_band = 5, .tile = {10, 10}}));
    EXPECT_FAILS(invalid_argument, "attempts", run({.size = size, .max_attempts = 0}));
    EXPECT_FAILS(invalid_argument, "empty", run({.size = size, .tile = {-1, 10}}));
    EXPECT_FAILS(invalid_argument, "u32", run({.size = size, .sample = Sample::u32}));
    EXPECT_FAILS(invalid_argument, "projection", run({.size = size, .layers = {.depth = folder / "z.raw"}}));
    EXPECT_FAILS(invalid_argument, "two outputs",
                 run({.size = size, .preview = folder / "." / "picture.png"}));
    EXPECT_FAILS(unsupported, "xyz", run({.size = size, .preview = folder / "small.xyz"}));
    EXPECT_FAILS(io, "missing", run({.size = size, .preview = folder / "missing" / "small.png"}));

    MemorySink other({5, 5});
    EXPECT_FAILS(invalid_argument, "sink", render_image(context, other, six_tiles, count_and_clear));
    EXPECT_FAILS(invalid_argument, "no file name", render_image(context, "", six_tiles, count_and_clear));
    EXPECT_EQ(drawn, 0);
    EXPECT_TRUE(nothing_lost());
}

TEST_F(Exporting, AFormatsCeilingShowsBeforeAnyDrawingEvenWhenBytesOverflow32Bits) {
    EXPECT_FAILS(too_large, "",
                 render_image(context, folder / "a.bmp", {.size = {65'536, 65'536}}, count_and_clear));
    EXPECT_EQ(drawn, 0);
    const Export job(context, file, {.size = {65'536, 65'536}}, count_and_clear);
    EXPECT_EQ(job.progress().pixels_total, std::int64_t{1} << 32);
}

TEST_F(Exporting, AHeadlessContextIsMadeCurrentForTheCallButAnAdoptedOneMustBe) {
    const Context adopted = Context::adopt_current();
    const Context other = Context::headless(on_driver());
    EXPECT_FAILS(wrong_context, "current", render_image(adopted, file, six_tiles, count_and_clear));
    render_image(context, file, six_tiles, [&](const Tile&) { drawn += context.is_current() ? 1 : 0; });
    EXPECT_EQ(drawn, 6);
    EXPECT_TRUE(other.is_current());
}

TEST_F(Exporting, ACallbackThatLeavesAnotherContextCurrentIsAnError) {
    Context other = Context::headless(on_driver({.make_current = false}));
    EXPECT_FAILS(wrong_context, "",
                 render_image(context, file, six_tiles, [&](const Tile&) { other.make_current(); }));
    EXPECT_TRUE(nothing_lost());
}

}  // namespace
}  // namespace mural::test
