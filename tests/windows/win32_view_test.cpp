// What a view must get right on Win32 alone.

#include "core/windows.hpp"
#include "support/errors.hpp"
#include "view/desktop.hpp"

#include <commctrl.h>

#include <atomic>
#include <thread>

namespace mural::test {
namespace {

using testing::ElementsAre;
using win32::as;

/// Sees a window's messages as its host's own procedure would.
class Listener {
public:
    Listener(WindowHandle window, std::function<void(UINT)> hear)
        : window_(as<HWND>(window)), hear_(std::move(hear)) {
        SetWindowSubclass(window_, procedure, 0, reinterpret_cast<DWORD_PTR>(this));
    }
    ~Listener() { RemoveWindowSubclass(window_, procedure, 0); }

private:
    static LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam,
                                      UINT_PTR /*id*/, DWORD_PTR self) {
        as<Listener*>(self)->hear_(message);
        return DefSubclassProc(window, message, wparam, lparam);
    }

    HWND window_;
    std::function<void(UINT)> hear_;
};

class Win32Views : public testing::Test {
protected:
    Desktop desktop;
    WindowHandle parent = desktop.open({10, 10, 200, 100});
};

bool reaches(const View& view, Size size) {
    return eventually([&] { return view.metrics().resolution.pixels == size; });
}

TEST_F(Win32Views, AChildHasAClassOfItsOwnThatKeepsItsDevice) {
    const View view({.parent = parent});
    HWND child = as<HWND>(view.native_handle());
    EXPECT_EQ(GetParent(child), as<HWND>(parent));
    EXPECT_NE(GetClassLongPtrW(child, GCL_STYLE) & CS_OWNDC, 0U);
    EXPECT_NE(GetPixelFormat(GetDC(child)), 0);
    EXPECT_EQ(GetPixelFormat(GetDC(as<HWND>(parent))), 0);
}

TEST_F(Win32Views, AParentOnAnotherThreadIsFollowedUntilItGoes) {
    std::atomic<WindowHandle> theirs = 0;
    std::atomic<int> step = 0;
    const std::jthread host([&] {
        Desktop own;
        theirs = own.open({300, 10, 80, 60});
        eventually([&] { return step >= 1; });
        own.resize(theirs, {90, 70});
        eventually([&] { return step >= 2; });
    });
    ASSERT_TRUE(eventually([&] { return theirs != 0; }));
    EXPECT_THAT([&] { View({.attach = theirs}); }, fails_with(ErrorCode::invalid_argument, "its own thread"));

    std::atomic<bool> lost = false;
    const View view({.parent = theirs, .on_lost = [&](View&) { lost = true; }});
    EXPECT_TRUE(reaches(view, {80, 60}));
    step = 1;
    EXPECT_TRUE(reaches(view, {90, 70}));
    step = 2;
    EXPECT_TRUE(eventually([&] { return lost.load(); }));
}

TEST_F(Win32Views, AnyThreadCanMoveAChild) {
    View view({.parent = parent});
    std::thread([&] { view.set_rect({5, 5, 30, 20}); }).join();
    EXPECT_TRUE(reaches(view, {30, 20}));
}

TEST_F(Win32Views, TheHostMayDestroyTheViewInsideItsOwnProcedure) {
    for (const UINT fatal : {WM_SIZE, WM_DESTROY}) {
        std::optional<View> view;
        const Listener host(parent, [&](UINT message) {
            if (message == fatal) view.reset();
        });
        view.emplace(ViewOptions{.parent = parent});
        ASSERT_TRUE(eventually([&] { return view->is_ready(); }));
        fatal == WM_SIZE ? desktop.resize(parent, {50, 50}) : desktop.destroy(parent);
        EXPECT_FALSE(view.has_value());
        EXPECT_THAT(desktop.children_of(parent), testing::IsEmpty());
    }
}

TEST_F(Win32Views, EndingAnswersACallbackThatWaitsForTheHostAndDeliversNothingElse) {
    std::vector<UINT> heard;
    const Listener host(parent, [&](UINT message) {
        if (message == WM_APP || message == WM_APP + 1) heard.push_back(message);
    });
    View view({.parent = parent, .on_closing = [&](View&) { SendMessageW(as<HWND>(parent), WM_APP, 0, 0); }});
    ASSERT_TRUE(eventually([&] { return view.is_ready(); }));
    PostMessageW(as<HWND>(parent), WM_APP + 1, 0, 0);
    view.end();
    EXPECT_THAT(heard, ElementsAre(WM_APP));
}

TEST_F(Win32Views, AQuitEndsAWaitAndStaysForTheHostsLoop) {
    View view({.parent = parent});
    PostQuitMessage(7);
    view.wait();
    MSG message{};
    while (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE) && message.message != WM_QUIT)
        DispatchMessageW(&message);
    EXPECT_EQ(message.message, UINT{WM_QUIT});
    EXPECT_EQ(message.wParam, 7U);
}

TEST_F(Win32Views, OneThatStandsAloneNeedsNoMessageLoopBesideItsFrames) {
    View view({.pacing = Pacing::host});
    EXPECT_TRUE(view.frame());
    desktop.ask_to_close(view.native_handle());
    EXPECT_FALSE(view.frame());
}

TEST_F(Win32Views, AnAttachedWindowKeepsItsInputAndItsFirstPixelFormat) {
    int hosts_clicks = 0;
    int views_clicks = 0;
    const Listener host(parent, [&](UINT message) { hosts_clicks += message == WM_LBUTTONDOWN ? 1 : 0; });
    const auto count = [&](View&, const Input& input) {
        views_clicks += input.kind == Input::Kind::press ? 1 : 0;
    };
    for (int round = 1; round <= 2; ++round) {
        View view({.attach = parent, .pacing = Pacing::host, .on_input = count});
        desktop.point_at(parent, 20, 20);
        desktop.click();
        EXPECT_TRUE(
            eventually([&] { return view.frame() && views_clicks == round && hosts_clicks == round; }));
    }
    EXPECT_THAT([&] { View({.attach = parent, .format = {.required = {.samples = 4}}}); },
                fails_with(ErrorCode::no_surface_format, "its 1 surface formats"));
}

TEST_F(Win32Views, AKeyKeepsItsCharacterUnderControlAndADragMayLeaveTheView) {
    std::vector<std::string> events;
    const auto note = [&](View&, const Input& input) {
        if (input.kind == Input::Kind::key_down) events.push_back((input.control ? "^" : "") + input.key);
        if (input.kind == Input::Kind::release) events.push_back(std::to_string(std::lround(input.x)));
    };
    View view({.parent = parent, .rect = {50, 0, 50, 50}, .pacing = Pacing::host, .on_input = note});
    desktop.point_at(parent, 60, 10);
    desktop.button(1, true);
    desktop.point_at(parent, 20, 10);
    desktop.button(1, false);
    desktop.key("Control_L", true);
    desktop.type("s");
    desktop.key("Control_L", false);
    desktop.type("F5");
    EXPECT_TRUE(eventually([&] { return view.frame() && events.size() >= 4; }));
    EXPECT_THAT(events, ElementsAre("-30", "Control", "^s", "F5"));
}

}  // namespace
}  // namespace mural::test
