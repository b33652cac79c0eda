// mural inside a program that has its own X11 window and GLX context.

#include "gl/drawing.hpp"

#include <GL/glx.h>

namespace mural::test {
namespace {

int x_errors = 0;

int count_error(Display* /*display*/, XErrorEvent* /*event*/) {
    return ++x_errors;
}

class HostWindow : public testing::Test {
protected:
    static constexpr Size size{61, 47};

    void SetUp() override {
        SKIP_UNLESS(driver().backend == Backend::glx, "this run has no X server");
        x_errors = 0;
        previous_handler = XSetErrorHandler(count_error);
        display = XOpenDisplay(nullptr);
        ASSERT_NE(display, nullptr);
        std::array<int, 5> wanted{GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 24, None};
        XVisualInfo* visual = glXChooseVisual(display, DefaultScreen(display), wanted.data());
        ASSERT_NE(visual, nullptr);
        XSetWindowAttributes attributes{};
        attributes.colormap = XCreateColormap(display, DefaultRootWindow(display), visual->visual, AllocNone);
        window = XCreateWindow(display, DefaultRootWindow(display), 0, 0, size.width, size.height, 0,
                               visual->depth, InputOutput, visual->visual, CWColormap, &attributes);
        host = glXCreateContext(display, visual, nullptr, True);
        XFree(visual);
        ASSERT_TRUE(glXMakeCurrent(display, window, host));
    }

    void TearDown() override {
        if (host == nullptr) return;
        EXPECT_EQ(glXGetCurrentContext(), host);
        EXPECT_EQ(glXGetCurrentDrawable(), window);
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        glXMakeCurrent(display, None, nullptr);
        glXDestroyContext(display, host);
        XCloseDisplay(display);
        EXPECT_EQ(x_errors, 0);
        EXPECT_EQ(XSetErrorHandler(previous_handler), &count_error);
    }

    XErrorHandler previous_handler = nullptr;
    Display* display = nullptr;
    Window window = None;
    GLXContext host = nullptr;
};

TEST_F(HostWindow, AScreenshotHasTheBackBufferAtTheWindowsSize) {
    const TempFolder folder;
    clear(blue);
    fill({0, 0, 10, 10}, red);
    screenshot(Context::adopt_current(), folder / "window.png");

    const Image picture = read_png(folder / "window.png");
    ASSERT_EQ(picture.size(), size);
    EXPECT_EQ(pixel_at(picture.view(), 9, size.height - 10), bytes_of(red));
    EXPECT_EQ(pixel_at(picture.view(), 9, size.height - 11), bytes_of(blue));
}

TEST_F(HostWindow, AnExportAndAPbufferLeaveTheWindowsPictureAlone) {
    clear(blue);
    const Context context = Context::adopt_current();
    const Image picture = render(context, {.size = {200, 100}}, [](const Tile&) { clear(red); });
    RenderTarget pbuffer(context, {.size = {8, 8}, .kind = TargetKind::pbuffer});
    {
        const Pass pass(pbuffer, {.color = green});
    }

    EXPECT_EQ(pixel_at(picture.view(), 199, 99), bytes_of(red));
    EXPECT_EQ(texel(pbuffer.color(), 7, 7), bytes_of(green));
    EXPECT_EQ(gl_pixel(5, 5), bytes_of(blue));
}

TEST_F(HostWindow, AHeadlessContextOfEitherBackEndWorksBesideIt) {
    for (const Backend backend : {Backend::egl, Backend::glx}) {
        const Context other = Context::headless({.backend = backend, .make_current = false});
        EXPECT_EQ(other.info().backend, backend);
        const Image picture = render(other, {.size = {9, 9}}, [](const Tile&) { clear(red); });
        EXPECT_EQ(pixel_at(picture.view(), 8, 8), bytes_of(red));
        EXPECT_EQ(glXGetCurrentContext(), host);
    }
}

TEST_F(HostWindow, XErrorsOfMuralsNeverReachTheHostsHandlerAndTheHostsOwnStillDo) {
    const Context context = Context::adopt_current();
    EXPECT_FAILS(no_driver, "9.9", Context::headless({.version = 99, .share = &context}));
    EXPECT_FAILS(no_driver, "9.9", Context::headless({.backend = Backend::glx, .version = 99}));
    EXPECT_EQ(x_errors, 0);

    XMapWindow(display, None);
    XSync(display, False);
    EXPECT_EQ(std::exchange(x_errors, 0), 1);
}

}  // namespace
}  // namespace mural::test
