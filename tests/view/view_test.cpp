#include "desktop.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

#include <mural/mural.hpp>

#ifdef _WIN32
#include <windows_gl.hpp>
#endif
#include <GL/gl.h>
#include <fmt/format.h>

#include <atomic>
#include <thread>

namespace mural::test {
namespace {

using testing::ElementsAre;

constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};
constexpr Rgba black{0, 0, 0, 255};
constexpr Rgba white{255, 255, 255, 255};

/// Blue, with red in the design's top left quarter.
void draw_flag(const ViewFrame& frame) {
    glClearColor(0, 0, 1, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glLoadMatrixf(frame.tile.clip_matrix().data());
    glColor3f(1, 0, 0);
    glRectf(-1, 0, 0, 1);
}

class Views : public testing::Test {
protected:
    /// Fills `parent`, and notes what happens.
    ViewOptions options(Pacing pacing) {
        return {.parent = parent,
                .api = Api::compatibility,
                .pacing = pacing,
                .on_ready = [this](View&) { note("ready"); },
                .on_resize =
                    [this](View&, const ViewMetrics& now) {
                        note(fmt::format("{}x{} at {}", now.resolution.pixels.width,
                                         now.resolution.pixels.height, now.display_scale));
                    },
                .on_frame =
                    [this](View&, const ViewFrame& frame) {
                        draw_flag(frame);
                        ++frames;
                    },
                .on_lost = [this](View&) { note("lost"); },
                .on_closing =
                    [this](View& view) {
                        note(view.context().is_current() ? "closing" : "closing with no context");
                    }};
    }

    void note(const std::string& event) {
        const std::lock_guard lock(mutex_);
        log_.push_back(event);
    }
    std::vector<std::string> log() {
        const std::lock_guard lock(mutex_);
        return log_;
    }

    bool shows(int x, int y, Rgba color) {
        return eventually([&] { return pixel_at(desktop.screenshot(parent).view(), x, y) == color; });
    }

    /// Whether the view draws nothing over a few turns of its loop, once it has caught up.
    bool stands_still(View& view) {
        const auto let_it_turn = [&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(40));
            for (int turn = 0; turn < 3; ++turn) view.post([] {}).get();
        };
        let_it_turn();
        const int before = frames;
        let_it_turn();
        return frames == before;
    }

    Desktop desktop;
    WindowHandle outer = desktop.open({10, 10, 400, 300});
    WindowHandle parent = desktop.open({20, 30, 200, 100}, outer);
    std::atomic<int> frames = 0;

private:
    std::mutex mutex_;
    std::vector<std::string> log_;
};

TEST_F(Views, AChildFillsItsParentAndFollowsIt) {
    View view(options(Pacing::on_demand));
    EXPECT_THAT(desktop.children_of(parent), ElementsAre(view.native_handle()));
    EXPECT_TRUE(view.context().info().format.double_buffered);
    EXPECT_TRUE(shows(99, 49, red) && shows(100, 50, blue));
    desktop.resize(parent, {300, 200});
    EXPECT_TRUE(shows(149, 99, red) && shows(299, 199, blue));
    view.set_rect({100, 100, 40, 40});
    EXPECT_TRUE(shows(99, 99, white) && shows(119, 119, red) && shows(139, 139, blue) &&
                shows(140, 140, white));
    view.end();
    EXPECT_TRUE(shows(119, 119, white));
    EXPECT_THAT(log(), ElementsAre("ready", "200x100 at 1", "300x200 at 1", "40x40 at 1", "closing"));
}

TEST_F(Views, AnAttachedViewDrawsIntoTheHostsWindowAndLeavesIt) {
    ViewOptions attached = options(Pacing::steady);
    std::swap(attached.parent, attached.attach);
    {
        const View view(attached);
        EXPECT_EQ(view.native_handle(), parent);
        EXPECT_TRUE(shows(0, 0, red));
    }
    EXPECT_THAT(desktop.children_of(outer), ElementsAre(parent));
}

TEST_F(Views, OneThatStandsAloneClosesWhenTheUserAsks) {
    ViewOptions alone = options(Pacing::on_demand);
    alone.parent = 0;
    alone.rect = {0, 0, 240, 48};
    alone.title = "Größe";
    View view(alone);
    EXPECT_EQ(desktop.find("Größe"), view.native_handle());
    ASSERT_TRUE(eventually([&] { return view.is_ready(); }));
    desktop.ask_to_close(view.native_handle());
    view.wait();
    EXPECT_TRUE(view.should_close() && !view.is_ready());
    EXPECT_THAT(log(), ElementsAre("ready", "240x48 at 1", "closing"));
}

TEST_F(Views, TheHostCanAskForEachFrameAndKeepsItsOwnContext) {
    const Context hosts = Context::headless();
    View view(options(Pacing::host));
    EXPECT_TRUE(view.frame() && view.frame());
    EXPECT_EQ(frames, 2);
    EXPECT_TRUE(hosts.is_current());
    EXPECT_TRUE(shows(0, 0, red));
    std::thread([&] { EXPECT_THAT([&] { view.frame(); }, fails_with(ErrorCode::wrong_thread)); }).join();
}

TEST_F(Views, AnEngineCanRunItsOwnLoop) {
    View view(options(Pacing::host));
    view.make_current();
    view.poll_events();
    ASSERT_TRUE(view.is_ready() && view.context().is_current());
    reinterpret_cast<decltype(&glClearColor)>(view.proc_address("glClearColor"))(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    view.swap_buffers();
    EXPECT_TRUE(shows(199, 99, red));
    EXPECT_EQ(frames, 0);
}

TEST_F(Views, TheRenderThreadHasTheContextAndRunsPostedWork) {
    View view(options(Pacing::on_demand));
    view.post([&, caller = std::this_thread::get_id()] {
            EXPECT_TRUE(view.context().is_current() && std::this_thread::get_id() != caller);
        })
        .get();
    EXPECT_THAT([&] { Texture(view.context(), {{1, 1}}); }, fails_with(ErrorCode::wrong_thread));
    EXPECT_THROW(view.post([] { throw std::range_error("posted"); }).get(), std::range_error);
    EXPECT_FALSE(view.should_close());
    view.end();
    EXPECT_THAT([&] { view.post([] {}).get(); }, fails_with(ErrorCode::stale_object));
}

TEST_F(Views, OnDemandDrawsOnlyWhenAskedOrUncovered) {
    View view(options(Pacing::on_demand));
    ASSERT_TRUE(shows(0, 0, red) && stands_still(view));
    const int before = frames;
    view.request_frame();
    EXPECT_TRUE(eventually([&] { return frames == before + 1; }) && stands_still(view));
    desktop.destroy(desktop.open({0, 0, 400, 300}, outer));
    EXPECT_TRUE(shows(0, 0, red));
}

TEST_F(Views, ASteadyViewStopsWhilePausedOrHidden) {
    View view(options(Pacing::steady));
    const auto runs = [&] { return eventually([&, before = frames.load()] { return frames > before + 3; }); };
    EXPECT_TRUE(runs());
    view.pause();
    EXPECT_TRUE(stands_still(view));
    view.resume();
    EXPECT_TRUE(runs());
    desktop.show(outer, false);
    EXPECT_TRUE(stands_still(view));
    desktop.show(outer, true);
    EXPECT_TRUE(runs());
}

TEST_F(Views, ADestroyedParentLosesTheViewInEveryPacing) {
    for (const Pacing pacing : {Pacing::host, Pacing::on_demand, Pacing::steady}) {
        parent = desktop.open({0, 0, 50, 50}, outer);
        View view(options(pacing));
        ASSERT_TRUE(eventually([&, before = frames.load()] {
            return (pacing != Pacing::host || view.frame()) && frames > before;
        }));
        desktop.destroy(parent);
        EXPECT_TRUE(eventually([&] { return pacing == Pacing::host ? !view.frame() : view.should_close(); }));
        view.end();
        const std::vector<std::string> events = log();
        EXPECT_THAT(std::vector(events.end() - 2, events.end()), ElementsAre("lost", "closing"));
    }
}

TEST_F(Views, AParentMayGoInTheMiddleOfAnyCallback) {
    for (const int last_frame : {-1, 0, 2}) {
        parent = desktop.open({0, 0, 50, 50}, outer);
        ViewOptions doomed = options(Pacing::steady);
        doomed.on_ready = [&](View&) {
            if (last_frame < 0) desktop.destroy(parent);
        };
        doomed.on_frame = [&](View&, const ViewFrame& frame) {
            if (static_cast<int>(frame.index) == last_frame) desktop.destroy(parent);
            glViewport(0, 0, 7, 7);
            draw_flag(frame);
        };
        doomed.on_closing = [](View&) { glClear(GL_COLOR_BUFFER_BIT); };
        View(doomed).wait();
        EXPECT_EQ(log().back(), "lost");
    }
}

TEST_F(Views, AnExceptionInACallbackReachesTheHost) {
    for (const Pacing pacing : {Pacing::host, Pacing::steady}) {
        ViewOptions failing = options(pacing);
        failing.on_frame = [](View&, const ViewFrame&) { throw std::range_error("drawing"); };
        View view(failing);
        EXPECT_THROW(pacing == Pacing::host ? static_cast<void>(view.frame()) : view.wait(),
                     std::range_error);
        EXPECT_TRUE(view.should_close());
        EXPECT_EQ(log().back(), "closing");
    }
}

TEST_F(Views, InputArrivesInDesignCoordinates) {
    ViewOptions designed = options(Pacing::on_demand);
    designed.design = {1000, 1000};
    designed.on_ready = {};
    designed.on_resize = {};
    designed.on_input = [this](View&, const Input& input) {
        constexpr std::array kinds{"press", "release", "move", "wheel", "down", "up"};
        note(fmt::format("{} {},{} b{} w{} {}{}", kinds.at(static_cast<int>(input.kind)), input.x, input.y,
                         static_cast<int>(input.button), input.wheel_y, input.key, input.shift ? "^" : ""));
    };
    desktop.point_at(outer, 0, 0);
    const View view(designed);
    ASSERT_TRUE(shows(49, 0, black) && shows(50, 0, red) && shows(150, 99, black));
    desktop.point_at(parent, 60, 20);
    desktop.button(3, true);
    desktop.point_at(parent, 100, 50);
    desktop.button(3, false);
    desktop.click(5);
    desktop.key("Shift_L", true);
    desktop.key("a", true);
    desktop.key("Shift_L", false);
    desktop.key("a", false);
    desktop.type("Left");
    EXPECT_TRUE(eventually([&] { return log().size() >= 11; }));
    EXPECT_THAT(log(),
                ElementsAre("move 100,200 b0 w0 ", "press 100,200 b3 w0 ", "move 500,500 b3 w0 ",
                            "release 500,500 b3 w0 ", "wheel 500,500 b0 w-1 ", "down 500,500 b0 w0 Shift",
                            "down 500,500 b0 w0 A^", "up 500,500 b0 w0 Shift^", "up 500,500 b0 w0 a",
                            "down 500,500 b0 w0 ArrowLeft", "up 500,500 b0 w0 ArrowLeft"));
    desktop.point_at(outer, 0, 0);
}

TEST_F(Views, ADisplayScaleIsSignalledAndLeavesThePixelsAlone) {
    View view(options(Pacing::on_demand));
    ASSERT_TRUE(shows(199, 99, blue));
    desktop.set_dpi(144);
    EXPECT_TRUE(eventually([&] { return log().back() == "200x100 at 1.5"; }));
    desktop.set_dpi(0);
}

TEST_F(Views, SaveWritesTheWindowsPictureEnlargedAndTheViewGoesOn) {
    using enum ResolutionPolicy;
    for (const CropMethod method : {CropMethod::viewport, CropMethod::projection}) {
        for (const ResolutionPolicy policy : {exact_fit, no_border, show_all, fixed_height, fixed_width}) {
            ViewOptions designed = options(Pacing::steady);
            designed.design = {50, 50};
            designed.policy = policy;
            designed.save_method = method;
            View view(designed);
            ASSERT_TRUE(shows(60, 10, red));
            const Image window = desktop.screenshot(parent);
            MemorySink large({600, 300});
            view.save(large, 3, {.tile = {170, 110}});
            int wrong = 0;
            for (int i = 0; i < 600 * 300; ++i)
                wrong += pixel_at(large.image().view(), i % 600, i / 600) !=
                                 pixel_at(window.view(), i % 600 / 3, i / 600 / 3)
                             ? 1
                             : 0;
            EXPECT_EQ(wrong, 0) << static_cast<int>(policy);
            EXPECT_TRUE(eventually([&, before = frames.load()] { return frames > before + 1; }));
            EXPECT_EQ(share_differing(desktop.screenshot(parent).view(), window.view()), 0);
            view.end();
            ASSERT_TRUE(shows(60, 10, white));
        }
    }
}

TEST_F(Views, AFailedSaveLeavesTheViewOpen) {
    const TempFolder folder;
    View view(options(Pacing::host));
    EXPECT_THAT([&] { view.save(folder / "a.png", 1000); },
                fails_with(ErrorCode::too_large, "CropMethod::projection"));
    EXPECT_THAT([&] { view.save(folder / "no/a.png", 2); }, fails_with(ErrorCode::io));
    view.save(folder / "a.png", 2.5);
    EXPECT_EQ(read_png(folder / "a.png").size(), (Size{500, 250}));
    EXPECT_TRUE(view.frame());
}

TEST_F(Views, ShareObjectsAndOutliveEachOther) {
    std::optional<View> first(std::in_place, options(Pacing::on_demand));
    std::optional<Texture> texture;
    first
        ->post([&] {
            texture.emplace(first->context(), TextureOptions{{1, 1}});
            std::fill_n(texture->lock(LockMode::write_discard).data(), 4, 200);
            glFinish();
        })
        .get();

    ViewOptions sharing = options(Pacing::steady);
    sharing.rect = {150, 0, 50, 50};
    sharing.share = &first->context();
    sharing.on_frame = [&](View&, const ViewFrame& frame) { draw_texture(*texture, frame.viewport); };
    sharing.on_closing = [&](View&) { texture.reset(); };
    View second(sharing);
    EXPECT_TRUE(shows(160, 10, {200, 200, 200, 255}) && shows(0, 0, red));
    first.reset();
    second.set_rect({});
    EXPECT_TRUE(shows(0, 0, {200, 200, 200, 255}));
}

TEST_F(Views, RefuseWhatCannotWork) {
    EXPECT_THAT([&] { View({.parent = 0x7654321}); }, fails_with(ErrorCode::invalid_argument, "0x7654321"));
    EXPECT_THAT([&] { View({.parent = parent, .attach = parent}); },
                fails_with(ErrorCode::invalid_argument, "not both"));
    EXPECT_THAT([&] { View({.parent = parent, .frame_rate = 0}); },
                fails_with(ErrorCode::invalid_argument, "frame rate"));
    EXPECT_THAT([&] { View({.parent = parent, .format = {.required = {.samples = 200}}}); },
                fails_with(ErrorCode::no_surface_format));
#ifndef _WIN32
    const Context egl = Context::headless({.backend = Backend::egl, .make_current = false});
    EXPECT_THAT([&] { View({.parent = parent, .share = &egl}); },
                fails_with(ErrorCode::unsupported, "share"));
#endif
    EXPECT_THAT(desktop.children_of(parent), testing::IsEmpty());
}

}  // namespace
}  // namespace mural::test
