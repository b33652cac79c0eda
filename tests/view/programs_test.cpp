// Whole programs with windows, used as a person would and checked by screenshot.

#include "desktop.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"

#include <mural/sink.hpp>

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

namespace mural::test {
namespace {

namespace fs = std::filesystem;

/// Whether a saved picture, made small, is the one on the screen.
bool is_enlarged(const Image& saved, const Image& screen) {
    MemorySink small(screen.size());
    const auto shrink = shrink_into(small, saved.size());
    shrink->write(saved.view());
    shrink->finish();
    return share_differing(small.image().view(), screen.view(), 60) < 0.03;
}

class Programs : public testing::Test {
protected:
    void TearDown() override {
        if (!process_) return;
        kill(process_->id(), SIGKILL);
        ADD_FAILURE() << "the program was still running:\n" << process_->wait().err;
    }

    void start(const std::string& program, std::vector<std::string> arguments) {
        const fs::path path = built(program);
        if (!fs::exists(path))
            throw std::runtime_error(program + " was not built, as its toolkit is missing");
        arguments.insert(arguments.begin(), {"env", "-C", folder.path(), "NO_AT_BRIDGE=1", path});
        process_.emplace(arguments);
    }

    WindowHandle wait_for(const std::string& title) {
        if (!eventually([&] { return desktop.find(title) != 0; }))
            throw std::runtime_error("no window is called " + title);
        return desktop.find(title);
    }

    /// Waits until the window has settled on a picture, other than `before`.
    Image picture_in(WindowHandle window, const Image& before = {}) {
        Image last;
        const bool settled = eventually([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(150));
            const Image earlier = std::exchange(last, desktop.screenshot(window));
            const Rect half{0, 0, last.size().width, last.size().height / 2};
            const bool is_plain =
                share_differing(last.view().part(half), last.view().flipped().part(half)) < 0.01;
            return !is_plain && earlier.size() == last.size() &&
                   share_differing(earlier.view(), last.view()) == 0 &&
                   (before.size() != last.size() || share_differing(before.view(), last.view(), 8) > 0.02);
        });
        if (!settled) throw std::runtime_error("the window shows no new picture");
        return last;
    }

    Image saved(const std::string& name) {
        eventually([&] { return fs::exists(folder / name); });
        return read_png(folder / name);
    }

    void drag(WindowHandle window, int button) {
        desktop.point_at(window, 100, 100);
        desktop.button(button, true);
        for (const int x : {130, 160, 190}) {
            desktop.point_at(window, x, 110);
            // Engines throw a model that is let go while it moves.
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
        desktop.button(button, false);
    }

    Outcome finish() {
        Outcome outcome = process_->wait();
        process_.reset();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome;
    }

    Desktop desktop;
    TempFolder folder;

private:
    std::optional<Process> process_;
};

TEST_F(Programs, QtButtonsWorkAViewBesideThem) {
    start("example_qt_view", {"city.png"});
    const WindowHandle window = wait_for("mural in Qt");
    WindowHandle view = 0;
    for (const WindowHandle child : desktop.children_of(window)) {
        for (const WindowHandle grandchild : desktop.children_of(child)) view = grandchild;
    }
    ASSERT_NE(view, 0U);
    const Image first = picture_in(view);
    desktop.point_at(window, 40, 100);
    desktop.click();
    const Image turned = picture_in(view, first);
    desktop.point_at(view, 100, 100);
    desktop.click(4);
    const Image scrolled = picture_in(view, turned);

    desktop.resize(window, {800, 500});
    const Image resized = picture_in(view, scrolled);
    EXPECT_EQ(resized.size().width, first.size().width + 160);
    desktop.point_at(window, 40, 400);
    desktop.click();
    EXPECT_EQ(saved("city.png").size(), resized.size() * 4);
    EXPECT_TRUE(is_enlarged(saved("city.png"), resized));
    desktop.ask_to_close(window);
    finish();
}

TEST_F(Programs, OpenSceneGraphRunsInAView) {
    start("example_open_scene_graph_view", {"shapes.png", "640x400", "700x500"});
    const WindowHandle window = wait_for("OpenSceneGraph in mural");
    const Image first = picture_in(window);
    EXPECT_GT(pixel_at(first.view(), 320, 200)[1], 2 * pixel_at(first.view(), 320, 200)[0])
        << "the green box is in the middle";
    drag(window, 1);
    const Image turned = picture_in(window, first);
    desktop.type("s");
    EXPECT_TRUE(is_enlarged(saved("shapes.png"), turned));
    EXPECT_EQ(share_differing(picture_in(window).view(), turned.view()), 0);
    desktop.ask_to_close(window);
    finish();
}

TEST_F(Programs, ToolkitsExportFromTheirOwnContextAndDrawTheNextFrameUnchanged) {
    for (const auto& [program, title] : {std::pair{"qt", "Qt"}, {"gtk", "GTK"}, {"glfw", "GLFW"}}) {
        SCOPED_TRACE(title);
        const std::string name = std::string(program) + ".png";
        start(std::string("example_") + program + "_export", {name});
        const WindowHandle window = wait_for(std::string("Export from ") + title);
        const Image before = picture_in(window);
        desktop.point_at(window, 50, 50);
        desktop.click();
        EXPECT_EQ(saved(name).size(), before.size() * 8);
        EXPECT_TRUE(is_enlarged(saved(name), before));
        EXPECT_EQ(share_differing(picture_in(window).view(), before.view()), 0);
        desktop.ask_to_close(window);
        EXPECT_THAT(finish().out, testing::HasSubstr("drew the next frame"));
    }
}

TEST_F(Programs, MuralViewOrbitsPansZoomsAndPrintsTheCommandThatRepeatsIt) {
    folder.write("it's a wedge.obj",
                 "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    const WindowHandle parent = desktop.open({0, 0, 300, 200});
    start("mural", {"view", "it's a wedge.obj", "--parent-window", std::to_string(parent), "--size",
                    "1200x800", "--edges", "--color", "#e08030", "--camera-azimuth-angle", "20"});
    const Image first = picture_in(parent);
    drag(parent, 1);
    const Image orbited = picture_in(parent, first);
    drag(parent, 3);
    const Image panned = picture_in(parent, orbited);
    desktop.click(5);
    const Image zoomed = picture_in(parent, panned);
    desktop.type("s");
    EXPECT_TRUE(is_enlarged(saved("it's a wedge.png"), zoomed));
    desktop.type("r");
    EXPECT_EQ(share_differing(picture_in(parent, zoomed).view(), first.view()), 0);
    desktop.type("s");
    EXPECT_TRUE(is_enlarged(saved("it's a wedge-2.png"), first));

    desktop.destroy(parent);
    const std::string commands = finish().out;
    const std::string from_window = read_file(folder / "it's a wedge.png");
    fs::remove(folder / "it's a wedge.png");
    output_of({"env", "-C", folder.path(), "PATH=" + built(""), "/bin/sh", "-ec", commands});
    EXPECT_TRUE(read_file(folder / "it's a wedge.png") == from_window) << commands;
}

TEST_F(Programs, MuralViewStandsAloneUntilQ) {
    start("mural", {"view"});
    const WindowHandle window = wait_for("built-in - mural");
    EXPECT_EQ(picture_in(window).size(), (Size{960, 540}));
    desktop.point_at(window, 5, 5);
    desktop.type("q");
    EXPECT_EQ(finish().out, "");
}

}  // namespace
}  // namespace mural::test
