#include "drawing.hpp"

namespace mural::test {
namespace {

constexpr Size odd_size{13, 7};

/// Blue, with red in the bottom left pixel.
void draw_marked() {
    clear(blue);
    fill({0, 0, 1, 1}, red);
}

bool is_marked(ImageView pixels) {
    const Image rgb(pixels, {.channels = Channels::rgb});
    for (int y = 0; y < pixels.size.height; ++y) {
        for (int x = 0; x < pixels.size.width; ++x) {
            const bool corner = x == 0 && y == pixels.size.height - 1;
            if (pixel_at(rgb.view(), x, y) != bytes_of(corner ? red : blue)) return false;
        }
    }
    return true;
}

class Reading : public GlTest {
protected:
    void TearDown() override {
        context.make_current();
        GlTest::TearDown();
    }

    RenderTarget target{context, {.size = odd_size}};
    Pass pass{target};
};

class Frames : public Reading, public testing::WithParamInterface<Transfer> {
protected:
    Readback make(ReadbackOptions options = {}) {
        options.transfer = GetParam();
        return Readback(context, options);
    }
};

INSTANTIATE_TEST_SUITE_P(, Frames, testing::Values(Transfer::direct, Transfer::buffered),
                         [](const auto& transfer) { return transfer.index == 0 ? "Direct" : "Buffered"; });

TEST_P(Frames, ComeInOrderWithNoneDroppedOrStaleThoughEachIsPaintedOverAtOnce) {
    Readback readback = make();
    EXPECT_EQ(readback.is_asynchronous(), GetParam() == Transfer::buffered && context.info().features.fences);
    int collected = 0;
    const auto check = [&](const Frame& frame) {
        EXPECT_EQ(frame.index, static_cast<std::uint64_t>(collected));
        EXPECT_EQ(pixel_at(frame.pixels, 12, 6), (Rgba{collected, 0, 0, 255}));
        ++collected;
    };
    for (int i = 0; i < 20; ++i) {
        if (readback.full()) check(readback.collect());
        clear({static_cast<float>(i) / 255, 0, 0});
        EXPECT_EQ(readback.submit(), static_cast<std::uint64_t>(i));
        clear(white);
    }
    glFinish();
    while (const std::optional<Frame> frame = readback.try_collect()) check(*frame);
    EXPECT_EQ(collected, 20);
}

TEST_P(Frames, InFlightAreBounded) {
    Readback readback = make({.in_flight = 2});
    EXPECT_FAILS(invalid_argument, "submit one first", readback.collect());
    readback.submit();
    readback.submit();
    EXPECT_FAILS(in_use, "collect one first", readback.submit());
    EXPECT_EQ(readback.pending(), 2);
    EXPECT_FAILS(invalid_argument, "0 frames", make({.in_flight = 0}));
}

TEST_P(Frames, OfAnOddWidthAreUprightAndUnshearedInEveryLayout) {
    draw_marked();
    for (const Channels channels : {Channels::rgb, Channels::bgr, Channels::rgba, Channels::bgra}) {
        for (const Sample sample : {Sample::u8, Sample::u16, Sample::f16, Sample::f32}) {
            Readback readback = make({.format = {channels, sample}});
            readback.submit();
            const ImageView pixels = readback.collect().pixels;
            EXPECT_EQ(pixels.format, (PixelFormat{channels, sample}));
            EXPECT_TRUE(is_marked(pixels)) << static_cast<int>(channels) << ", " << static_cast<int>(sample);
        }
    }
}

TEST_P(Frames, MayChangeInSizeAndKindFromOneToTheNext) {
    Readback readback = make({.any_channel_order = true, .in_flight = 1});
    draw_marked();
    for (const Rect rect : {Rect{0, 0, 3, 2}, Rect::of(odd_size), Rect{0, 0, 5, 5}}) {
        readback.submit({.rect = rect});
        const ImageView colors = readback.collect().pixels;
        EXPECT_EQ(colors.size, rect.size());
        EXPECT_TRUE(is_marked(colors));

        readback.submit({.rect = rect, .buffer = Buffer::depth});
        const ImageView depth = readback.collect().pixels;
        EXPECT_EQ(depth.format, depth_pixels);
        EXPECT_EQ(sample_at<float>(depth, 2, 1), 1);
    }
}

TEST_P(Frames, ComeResolvedFromAMultisampledFramebuffer) {
    NEEDS_MULTISAMPLING();
    RenderTarget smooth(context, {.size = odd_size, .samples = 4});
    Readback readback = make();
    const Pass inner(smooth, {.color = blue, .depth = 0.25F});
    fill({2, 3, 1, 1}, red);
    readback.submit({.rect = {2, 3, 5, 4}});
    readback.submit({.buffer = Buffer::depth});
    EXPECT_TRUE(is_marked(readback.collect().pixels));
    EXPECT_NEAR(sample_at<float>(readback.collect().pixels, 12, 6), 0.25, 1e-6);
}

TEST_P(Frames, ComeFromTheWindowToo) {
    for (const int samples : {0, 4}) {
        const Context window = Context::headless(
            on_driver({.surface = {21, 9}, .format = {.preferred = {8, 8, 24, 8, samples}}}));
        Readback readback(window, {.transfer = GetParam()});
        draw_marked();
        readback.submit();
        readback.submit({.buffer = Buffer::depth});
        const ImageView pixels = readback.collect().pixels;
        EXPECT_EQ(pixels.size, (Size{21, 9}));
        EXPECT_TRUE(is_marked(pixels));
        EXPECT_EQ(sample_at<float>(readback.collect().pixels, 20, 8), 1);
    }
}

TEST_P(Frames, OfAMultisampledWindowHaveSmoothEdges) {
    const Context window =
        Context::headless(on_driver({.surface = {4, 4}, .format = {.preferred = {8, 8, 24, 8, 4}}}));
    SKIP_UNLESS(window.info().format.samples == 4, "the driver has no multisampled pbuffers");
    clear(black);
    Shader(window).draw(rectangle(-1, -1, 0.25F, 0.5F));
    Readback readback(window, {.transfer = GetParam()});
    readback.submit({.rect = {1, 2, 2, 2}});
    const ImageView pixels = readback.collect().pixels;
    EXPECT_EQ(pixel_at(pixels, 0, 0), bytes_of(black));
    EXPECT_EQ(pixel_at(pixels, 0, 1), bytes_of(white));
    EXPECT_TRUE(near(pixel_at(pixels, 1, 1), {128, 128, 128, 255}));
}

TEST_P(Frames, ARefusedRequestCostsNoFrame) {
    Readback readback = make();
    const RenderTarget flat(context, {.size = {2, 2}, .depth = DepthBuffer::none});
    EXPECT_FAILS(invalid_argument, "inside it", readback.submit({.rect = {10, 0, 4, 4}}));
    EXPECT_FAILS(invalid_argument, "not the name", readback.submit({.framebuffer = 999}));
    EXPECT_FAILS(invalid_argument, "attachment 1", readback.submit({.attachment = 1}));
    EXPECT_FAILS(invalid_argument, "no depth", readback.submit({flat.framebuffer(), {}, Buffer::depth}));
    EXPECT_FAILS(invalid_argument, "u32", make({.format = {.sample = Sample::u32}}).submit());
    draw_marked();
    EXPECT_EQ(readback.submit(), 0U);
    EXPECT_TRUE(is_marked(readback.collect().pixels));
}

TEST_F(Reading, WithoutFencesOrPixelBuffersIsSynchronous) {
    for (const Features features : {Features{.pixel_buffers = false}, Features{.fences = false}}) {
        const Context old = Context::headless(on_driver({.surface = odd_size, .features = features}));
        Readback readback(old, {.transfer = Transfer::buffered});
        EXPECT_FALSE(readback.is_asynchronous());
        draw_marked();
        readback.submit();
        const std::optional<Frame> frame = readback.try_collect();
        EXPECT_TRUE(frame && is_marked(frame->pixels));
    }
}

TEST_F(Reading, HonoursAStrideInEitherDirection) {
    draw_marked();
    for (const bool bottom_up : {false, true}) {
        Image wide({20, 7}, {.channels = Channels::rgb});
        std::fill_n(wide.view().data, 20 * 7 * 3, 77);
        const MutableImageView part = (bottom_up ? wide.view().flipped() : wide.view()).part({3, 0, 13, 7});
        read_pixels(context, {}, part);
        EXPECT_TRUE(is_marked(part));
        EXPECT_EQ(pixel_at(wide.view(), 2, 3), (Rgba{77, 77, 77, 255}));
        EXPECT_EQ(pixel_at(wide.view(), 16, 3), (Rgba{77, 77, 77, 255}));
    }
    EXPECT_FAILS(invalid_argument, "into 2 x 2", read_pixels(context, {}, Image({2, 2}, {}).view()));
}

TEST_F(Reading, TakesAnyAttachmentOfAFramebufferThatIsNotBound) {
    RenderTarget other(context, {odd_size, {TextureFormat::rgba8, TextureFormat::rgba8}});
    flood(other.color(0), red);
    flood(other.color(1), green);
    Image image(odd_size, {});
    read_pixels(context, {.framebuffer = other.framebuffer(), .attachment = 1}, image.view());
    EXPECT_EQ(pixel_at(image.view(), 4, 4), bytes_of(green));
}

TEST_F(Reading, AnIncompleteFramebufferIsExplained) {
    GLuint empty = 0;
    glGenFramebuffers(1, &empty);
    glBindFramebuffer(GL_FRAMEBUFFER, empty);
    EXPECT_FAILS(incomplete_target, "attached", read_pixels(context, {}, Image({2, 2}, {}).view()));
}

TEST_F(Reading, AScreenshotIsOpaqueUnlessAlphaIsAskedFor) {
    draw_marked();
    screenshot(context, folder / "marked.png");
    EXPECT_TRUE(is_marked(read_png(folder / "marked.png").view()));

    clear({0.2F, 0, 0, 0.2F});
    screenshot(context, folder / "opaque.png");
    screenshot(context, folder / "clear.png",
               {.source = {.rect = {1, 1, 3, 2}}, .alpha = Alpha::premultiplied});
    EXPECT_EQ(pixel_at(read_png(folder / "opaque.png").view(), 0, 0), (Rgba{51, 0, 0, 255}));
    const Image part = read_png(folder / "clear.png");
    EXPECT_EQ(part.size(), (Size{3, 2}));
    EXPECT_EQ(pixel_at(part.view(), 0, 0), (Rgba{255, 0, 0, 51}));
}

TEST_F(Reading, AScreenshotEncodesAFloatFramebufferAndKeepsDepthAsFloats) {
    NEEDS_MODERN_GL();
    RenderTarget light(context, {odd_size, {TextureFormat::rgba16f}});
    const Pass inner(light, {.color = Color{0.5F, 0, 4}, .depth = 0.75F});
    screenshot(context, folder / "light.png");
    screenshot(context, folder / "depth.tif", {.source = {.buffer = Buffer::depth}});
    EXPECT_TRUE(near(pixel_at(read_png(folder / "light.png").view(), 0, 0), {188, 0, 255, 255}));
    EXPECT_NEAR(sample_at<float>(read_with_vips(folder / "depth.tif").view(), 12, 6), 0.75, 1e-6);
}

}  // namespace
}  // namespace mural::test
