// mural in a host whose state is odd: every public function must work, and leave that state as it was.

#include "drawing.hpp"
#include "host_state.hpp"

namespace mural::test {
namespace {

/// The parameter says whether the host's framebuffer is one of its own, as in Qt and GTK, or 0.
class OddHost : public GlTest, public testing::WithParamInterface<bool> {
protected:
    void SetUp() override {
        const HostState defaults = read_host_state();
        set_odd_state(guest, GetParam());
        odd_ = read_host_state();
        ASSERT_GT(differences(defaults, odd_).size(), 40U);
    }

    void TearDown() override { EXPECT_TRUE(untouched()); }

    testing::AssertionResult untouched() {
        if (!context.is_current()) return testing::AssertionFailure() << "the host's context is not current";
        if (const GLenum error = glGetError()) return testing::AssertionFailure() << "GL error " << error;
        const std::vector<std::string> changed = differences(odd_, read_host_state());
        return changed.empty() ? testing::AssertionSuccess()
                               : testing::AssertionFailure() << testing::PrintToString(changed);
    }

    /// Red in its first row and green in its second.
    Texture two_rows() {
        Texture texture(guest, {.size = {3, 2}, .mipmaps = Mipmaps::automatic});
        flood(texture, red);
        const TextureLock lock = texture.lock(LockMode::read_write);
        for (int x = 0; x < 3; ++x) std::swap(lock.view().pixel(x, 1)[0], lock.view().pixel(x, 1)[1]);
        return texture;
    }

    Context guest = Context::adopt_current();

private:
    HostState odd_;
};

INSTANTIATE_TEST_SUITE_P(, OddHost, testing::Bool(),
                         [](const auto& own) { return own.param ? "OwnFramebuffer" : "Framebuffer0"; });

TEST_P(OddHost, IsUntouchedByOtherContexts) {
    EXPECT_EQ(list_devices().empty(), context.info().backend == Backend::wgl);
    EXPECT_TRUE(untouched());
    Context other = Context::headless({.share = &guest, .make_current = false});
    const ScopedCurrent current(other);
    clear(red);
}

TEST_P(OddHost, IsUntouchedByTexturesLocksAndBindings) {
    Texture texture = two_rows();
    EXPECT_TRUE(untouched());
    Texture borrowed = Texture::borrow(guest, texture.name(), {.size = {3, 2}});
    EXPECT_EQ(texel(borrowed, 2, 0), bytes_of(red));
    EXPECT_EQ(texel(borrowed, 2, 1), bytes_of(green));
    EXPECT_FAILS(invalid_argument, "not the name", Texture::borrow(guest, 999, {.size = {9, 9}}));
    const TextureBinding binding = texture.bind(1);
}

TEST_P(OddHost, IsUntouchedByTargetsPassesAndDrawTexture) {
    const Texture texture = two_rows();
    for (const TargetKind kind : {TargetKind::framebuffer, TargetKind::pbuffer}) {
        for (const int samples : {0, 4}) {
            SCOPED_TRACE(10 * static_cast<int>(kind) + samples);
            RenderTarget target(guest, {.size = {2, 2}, .samples = samples, .mipmaps = true, .kind = kind});
            target.resize({8, 8});
            EXPECT_TRUE(untouched());
            {
                const Pass pass(target, {.color = blue});
                draw_texture(texture, {0, 0, 3, 2});
                draw_texture(texture, {4, 0, 3, 2}, {.flip = true, .alpha = Alpha::straight});
            }
            EXPECT_TRUE(untouched());
            EXPECT_EQ(texel(target.color(), 1, 0), bytes_of(red));
            EXPECT_EQ(texel(target.color(), 5, 0), bytes_of(green));
            EXPECT_EQ(texel(target.color(), 7, 7), bytes_of(blue));
            EXPECT_NEAR(texel(target.color(), 0, 0, 2)[2], 160, 2);
        }
    }
}

TEST_P(OddHost, GetsBackWhatItChangedInsideAPassThatAnExceptionLeft) {
    RenderTarget target(guest, {.size = {8, 8}});
    const auto draw = [&] {
        const Pass pass(target);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, 1, 1);
        glClearStencil(1);
        fill({0, 0, 2, 2}, red);
        throw std::runtime_error("halfway");
    };
    EXPECT_THROW(draw(), std::runtime_error);
    set_odd_second_viewport(guest);
}

TEST_P(OddHost, IsUntouchedByReading) {
    RenderTarget target(guest, {.size = {5, 3}, .samples = 4});
    const auto read_all = [&](const ReadRequest& request) {
        for (const Transfer transfer : {Transfer::direct, Transfer::buffered}) {
            Readback readback(guest, {.format = {.channels = Channels::rgb}, .transfer = transfer});
            readback.submit(request);
            EXPECT_EQ(pixel_at(readback.collect().pixels, 4, 2), bytes_of(red));
        }
        screenshot(guest, folder / "shot.png", {.source = request});
        EXPECT_EQ(pixel_at(read_png(folder / "shot.png").view(), 4, 2), bytes_of(red));
    };
    {
        const Pass pass(target, {.color = red, .depth = 0.75F});
        read_all({});
        Image depth({5, 3}, depth_pixels);
        read_pixels(guest, {.buffer = Buffer::depth}, depth.view());
        EXPECT_NEAR(sample_at<float>(depth.view(), 4, 2), 0.75, 1e-6);
    }
    read_all({.framebuffer = target.framebuffer()});
    EXPECT_TRUE(untouched());

    screenshot(guest, folder / "host.png");
    EXPECT_EQ(read_png(folder / "host.png").size(), (GetParam() ? Size{16, 16} : Size{1, 1}));
    EXPECT_FAILS(invalid_argument, "inside it",
                 screenshot(guest, folder / "a.png", {{.rect = {0, 0, 99, 9}}}));
}

TEST_P(OddHost, StillReadsFloatsBeyondOne) {
    NEEDS_MODERN_GL();
    RenderTarget target(guest, {{2, 2}, {TextureFormat::rgba32f}});
    {
        const Pass pass(target, {.color = Color{7, 0, 0}});
    }
    EXPECT_EQ(sample_at<float>(target.color().lock(LockMode::read_only).view(), 1, 1), 7);
}

TEST_P(OddHost, IsUntouchedBetweenTheStepsOfAnExport) {
    Texture texture(guest, {.size = {1, 1}});
    flood(texture, red);
    for (const Transfer transfer : {Transfer::direct, Transfer::buffered}) {
        MemorySink sink({30, 20});
        const RenderOptions options{.size = sink.size(),
                                    .samples = 4,
                                    .supersample = 2,
                                    .overview = 8,
                                    .layers = {.depth = folder / "depth.raw", .projection = MatrixD{}},
                                    .tile = {32, 32},
                                    .transfer = transfer};
        Export job(guest, sink, options, [&](const Tile& tile) {
            const Rect half{0, 0, tile.image_size.width, tile.image_size.height / 2};
            draw_texture(texture, half.relative_to(tile.rect).flipped(tile.rect.height));
        });
        do {
            ASSERT_TRUE(untouched());
        } while (job.step());
        EXPECT_EQ(pixel_at(sink.image().view(), 3, 2), bytes_of(red));
        EXPECT_EQ(pixel_at(sink.image().view(), 3, 12), bytes_of(black));
    }
}

TEST_P(OddHost, IsUntouchedWhenTheCallbackThrows) {
    for (const CropMethod method : {CropMethod::projection, CropMethod::viewport}) {
        const RenderOptions options{.size = {30, 20}, .method = method, .tile = {8, 8}};
        const auto draw = [](const Tile& tile) {
            fill({0, 0, 4, 4}, red);
            if (tile.rect.y == 0) return;
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glViewport(0, 0, 1, 1);
            throw std::runtime_error("the host's own");
        };
        EXPECT_THROW(render_image(guest, folder / "a.png", options, draw), std::runtime_error);
        set_odd_second_viewport(guest);
        EXPECT_TRUE(untouched());
    }
}

using PendingErrors = GlTest;

TEST_F(PendingErrors, OfTheHostAreConsumedAndFailNothing) {
    const auto leave_error = [] { glEnable(0); };
    leave_error();
    Texture texture(context, {.size = {2, 2}, .usage = {true, true, true}});
    leave_error();
    flood(texture, red);
    leave_error();
    EXPECT_EQ(texel(texture, 0, 0), bytes_of(red));
    leave_error();
    EXPECT_EQ(RenderTarget(context, {.size = {2, 2}, .samples = 4}).size(), (Size{2, 2}));
    leave_error();
    const Image picture = render(context, {.size = {4, 4}}, [](const Tile&) { clear(green); });
    EXPECT_EQ(pixel_at(picture.view(), 3, 3), bytes_of(green));
}

}  // namespace
}  // namespace mural::test
