#include "desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

#include <thread>

namespace mural::test {

struct Desktop::Connection {
    Display* display = XOpenDisplay(nullptr);

    [[nodiscard]] Window root() const { return DefaultRootWindow(display); }
    void sync() const { XSync(display, False); }

    [[nodiscard]] std::array<int, 2> on_screen(Window window, int x, int y) const {
        Window child = None;
        XTranslateCoordinates(display, window, root(), x, y, &x, &y, &child);
        return {x, y};
    }
    [[nodiscard]] XWindowAttributes attributes_of(Window window) const {
        XWindowAttributes attributes{};
        XGetWindowAttributes(display, window, &attributes);
        return attributes;
    }
};

Desktop::Desktop() : x_(std::make_unique<Connection>()) {
    if (x_->display == nullptr)
        throw std::runtime_error("this test needs an X server, such as xvfb-run starts");
}

Desktop::~Desktop() {
    XCloseDisplay(x_->display);
}

WindowHandle Desktop::open(Rect rect, WindowHandle parent) {
    const Window window = XCreateSimpleWindow(x_->display, parent != 0 ? parent : x_->root(), rect.x, rect.y,
                                              rect.width, rect.height, 0, 0, 0xFFFFFF);
    show(window, true);
    return window;
}

void Desktop::resize(WindowHandle window, Size size) {
    XResizeWindow(x_->display, window, size.width, size.height);
    x_->sync();
}

void Desktop::show(WindowHandle window, bool shown) {
    (shown ? XMapWindow : XUnmapWindow)(x_->display, window);
    x_->sync();
}

void Desktop::destroy(WindowHandle window) {
    XDestroyWindow(x_->display, window);
    x_->sync();
}

void Desktop::ask_to_close(WindowHandle window) {
    XEvent event{};
    event.xclient = {
        ClientMessage, 0, True, x_->display, window, XInternAtom(x_->display, "WM_PROTOCOLS", False), 32, {}};
    event.xclient.data.l[0] = static_cast<long>(XInternAtom(x_->display, "WM_DELETE_WINDOW", False));
    XSendEvent(x_->display, window, False, NoEventMask, &event);
    x_->sync();
}

void Desktop::set_dpi(int dpi) {
    const std::string text = dpi == 0 ? "" : "Xft.antialias:\t1\nXft.dpi:\t" + std::to_string(dpi) + "\n";
    XChangeProperty(x_->display, x_->root(), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
    x_->sync();
}

std::vector<WindowHandle> Desktop::children_of(WindowHandle window) {
    Window other = None;
    Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(x_->display, window, &other, &other, &children, &count);
    std::vector<WindowHandle> list(children, children + count);
    XFree(children);
    return list;
}

WindowHandle Desktop::find(const std::string& title) {
    // Toolkits make and destroy windows as they start.
    XGrabServer(x_->display);
    WindowHandle found = 0;
    for (const WindowHandle window : children_of(x_->root())) {
        XTextProperty name{};
        if (XGetWMName(x_->display, window, &name) == 0) continue;
        if (title == reinterpret_cast<const char*>(name.value) &&
            x_->attributes_of(window).map_state == IsViewable)
            found = window;
        XFree(name.value);
    }
    XUngrabServer(x_->display);
    x_->sync();
    return found;
}

Image Desktop::screenshot(WindowHandle window) {
    const XWindowAttributes attributes = x_->attributes_of(window);
    const auto [x, y] = x_->on_screen(window, 0, 0);
    XImage* shot =
        XGetImage(x_->display, x_->root(), x, y, attributes.width, attributes.height, AllPlanes, ZPixmap);
    Image image({reinterpret_cast<const std::uint8_t*>(shot->data),
                 {shot->width, shot->height},
                 shot->bytes_per_line,
                 {Channels::bgra}},
                {Channels::rgb});
    XDestroyImage(shot);
    return image;
}

void Desktop::point_at(WindowHandle window, int x, int y) {
    const auto [screen_x, screen_y] = x_->on_screen(window, x, y);
    XTestFakeMotionEvent(x_->display, -1, screen_x, screen_y, CurrentTime);
    x_->sync();
}

void Desktop::button(int number, bool down) {
    XTestFakeButtonEvent(x_->display, number, down ? True : False, CurrentTime);
    x_->sync();
}

void Desktop::click(int number) {
    for (const bool down : {true, false}) button(number, down);
}

void Desktop::key(const char* name, bool down) {
    XTestFakeKeyEvent(x_->display, XKeysymToKeycode(x_->display, XStringToKeysym(name)), down ? True : False,
                      CurrentTime);
    x_->sync();
}

void Desktop::type(const char* name) {
    for (const bool down : {true, false}) key(name, down);
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

}  // namespace mural::test
