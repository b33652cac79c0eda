// What needs the X server's keyboard, or windows that nothing else disturbs.

#include "view/desktop.hpp"

#include "capture.hpp"

#include <csignal>

namespace mural::test {
namespace {

namespace fs = std::filesystem;

class OnDesktop : public Capture {
protected:
    void SetUp() override {
        if (std::getenv("DISPLAY") == nullptr) GTEST_SKIP() << "there is no X server";
    }

    /// The widget is idle by the second frame, so the command must get it to draw.
    void expect_widget_in_full_detail(const std::string& program) const {
        if (!draw_real(subject("", program))) return;
        ASSERT_THAT(capture("--after 1.5 --exit --preview preview.png", subject("", program)), ends_with(0));
        expect_full_detail();
    }
};

TEST_F(OnDesktop, EachPressOfTheKeyTakesAShot) {
    for (const std::string surface : {"glx", "egl"}) {
        if (!draw_real(subject("surface=" + surface), 1)) return;
        const Process process(in_folder(capturing("--key ctrl+F9 --frame 20 -o " + surface + ".png",
                                                  subject("frames=0 title=keys surface=" + surface))));
        // The key is taken once the first frame is shown.
        EXPECT_TRUE(eventually([&] { return fs::exists(folder / (surface + ".png")); }));
        Desktop desktop;
        desktop.point_at(desktop.find("keys"), 20, 20);
        desktop.type("F9");
        for (const char* ending : {"-2.png", "-3.png"}) {
            desktop.key("Control_L", true);
            desktop.type("F9");
            desktop.key("Control_L", false);
            EXPECT_TRUE(eventually([&] { return fs::exists(folder / (surface + ending)); }));
        }
        kill(process.id(), SIGTERM);
        EXPECT_THAT(process.wait(), ends_with(128 + SIGTERM));
        EXPECT_FALSE(fs::exists(folder / (surface + "-4.png")));
    }
}

TEST_F(OnDesktop, TheLargestOfSeveralWindowsIsTaken) {
    if (!draw_real(subject("surface=glx"), 1)) return;
    // The small one would be done first.
    const Words both{"sh", "-c", R"("$0" surface=glx frames=0 & "$0" surface=glx frames=0 zoom=4)"};
    EXPECT_THAT(capture("--after 2 --scale 2 --exit", both + subject("")), ends_with(0, "1288 x 960"));
}

TEST_F(OnDesktop, AnIdleProgramIsAskedToDraw) {
    if (!draw_real(subject("surface=glx frames=2"))) return;
    ASSERT_THAT(capture("--frame 2 --exit --preview preview.png", subject("surface=glx idle=1")),
                ends_with(0));
    expect_full_detail();
}

TEST_F(OnDesktop, AnIdleProgramReachesNoLaterFrame) {
    EXPECT_THAT(capture("--frame 3 --exit --timeout 3", subject("surface=glx idle=1")),
                ends_with(1, "stopped drawing after 1 frames"));
}

TEST_F(OnDesktop, AQtWidget) {
    expect_widget_in_full_detail("capture_qt");
}

TEST_F(OnDesktop, AGtkWidget) {
    expect_widget_in_full_detail("capture_gtk");
}

}  // namespace
}  // namespace mural::test
