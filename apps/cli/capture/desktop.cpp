#include "desktop.hpp"

#include "../messages.hpp"
#include "../values.hpp"

#include <X11/XKBlib.h>
#include <X11/Xlib.h>
#include <dlfcn.h>

#include <map>
#include <utility>

namespace cli {
namespace {

/// The command runs on machines with no Xlib too. Null there.
void* xlib() {
    static void* const library = dlopen("libX11.so.6", RTLD_LAZY);
    return library;
}

/// Windows come and go, so errors are to be expected. Xlib's own handler would end the process.
int note_error(Display* /*display*/, XErrorEvent* error) {
    static bool has_said = false;
    if (error->error_code == BadAccess && !std::exchange(has_said, true))
        say("another program has that key: choose one with --key");
    return 0;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared.
#define IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(dlsym(xlib(), #name))

struct Xlib {
    IMPORT(XClearArea);
    IMPORT(XCloseDisplay);
    IMPORT(XFree);
    IMPORT(XGetWindowAttributes);
    IMPORT(XGrabKey);
    IMPORT(XInternAtom);
    IMPORT(XKeysymToKeycode);
    IMPORT(XListProperties);
    IMPORT(XNextEvent);
    IMPORT(XOpenDisplay);
    IMPORT(XPending);
    IMPORT(XQueryTree);
    IMPORT(XResizeWindow);
    IMPORT(XSetErrorHandler);
    IMPORT(XStringToKeysym);
    IMPORT(XSync);
    IMPORT(XkbSetDetectableAutoRepeat);
};

class Desktop::Connection : public Xlib {
public:
    explicit Connection(const std::string& key) {
        if (key != "none") parse(key);
    }
    ~Connection() {
        if (display != nullptr) XCloseDisplay(display);
    }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    bool open() {
        if (display == nullptr) display = XOpenDisplay(nullptr);
        if (display == nullptr) return false;
        XSetErrorHandler(note_error);
        XkbSetDetectableAutoRepeat(display, True, nullptr);
        return true;
    }

    /// The outermost of the program's own windows around it: a window manager's frame is not one. 0 if it is
    /// gone.
    Window top_level_of(Window inner) {
        const Atom managed = XInternAtom(display, "WM_STATE", False);
        for (Window root = None, parent = None;; inner = parent) {
            Window* children = nullptr;
            unsigned child_count = 0;
            if (XQueryTree(display, inner, &root, &parent, &children, &child_count) == 0) return None;
            XFree(children);
            int count = 0;
            Atom* properties = XListProperties(display, inner, &count);
            const bool is_managed = std::count(properties, properties + count, managed) > 0;
            XFree(properties);
            if (is_managed || parent == root || parent == None) return inner;
        }
    }

    void grab_key(Window where) {
        if (symbol_ == NoSymbol) return;
        key_code = XKeysymToKeycode(display, symbol_);
        if (key_code == 0) return say("the keyboard has no such key: choose another with --key");
        // With and without Caps Lock and Num Lock.
        for (const unsigned locks : {0, LockMask, Mod2Mask, LockMask | Mod2Mask})
            XGrabKey(display, key_code, modifiers_ | locks, where, False, GrabModeAsync, GrabModeAsync);
        XSync(display, False);
    }

    void resize(Window which, mural::Size size) {
        XResizeWindow(display, which, size.width, size.height);
        XSync(display, False);
    }

    Display* display = nullptr;
    unsigned key_code = 0;
    /// The chosen one.
    Window window = None;
    Window top_level = None;
    std::map<Window, Window> top_levels;
    /// With the size that it had.
    std::pair<Window, mural::Size> stretched;

private:
    void parse(const std::string& key) {
        const std::map<std::string, unsigned> masks{
            {"shift", ShiftMask}, {"ctrl", ControlMask}, {"alt", Mod1Mask}, {"super", Mod4Mask}};
        std::string name = key;
        for (std::size_t plus = 0; (plus = name.find('+')) != std::string::npos; name.erase(0, plus + 1)) {
            const auto mask = masks.find(lower_case(name.substr(0, plus)));
            if (mask == masks.end())
                throw UsageError("--key: '{}' is not shift, ctrl, alt or super", name.substr(0, plus));
            modifiers_ |= mask->second;
        }
        symbol_ = XStringToKeysym(name.c_str());
        name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
        if (symbol_ == NoSymbol) symbol_ = XStringToKeysym(name.c_str());
        if (symbol_ == NoSymbol)
            throw UsageError("--key: '{}' is not a key such as F12, Print or ctrl+s", key);
    }

    KeySym symbol_ = NoSymbol;
    unsigned modifiers_ = 0;
};

Desktop::Desktop(const std::string& key)
    : x_(xlib() != nullptr ? std::make_unique<Connection>(key) : nullptr) {}

Desktop::~Desktop() = default;

void Desktop::watch(std::uintptr_t window) {
    if (!x_ || window == None) return;
    const auto [entry, is_new] = x_->top_levels.try_emplace(window, None);
    if (!is_new || !x_->open()) return;
    entry->second = x_->top_level_of(window);
    if (entry->second != None) x_->grab_key(entry->second);
}

std::uintptr_t Desktop::key_window() {
    Window window = None;
    while (x_ && x_->display != nullptr && x_->XPending(x_->display) > 0) {
        XEvent event{};
        x_->XNextEvent(x_->display, &event);
        if (event.type == KeyRelease && event.xkey.keycode == x_->key_code) window = event.xkey.window;
    }
    return window;
}

std::uintptr_t Desktop::choose(std::uintptr_t top_level) {
    if (!x_) return None;
    x_->window = x_->top_level = None;
    int largest = 0;
    for (const auto& [window, around] : x_->top_levels) {
        XWindowAttributes now{};
        if (around == None || (top_level != None && around != top_level) ||
            x_->XGetWindowAttributes(x_->display, window, &now) == 0 || now.map_state != IsViewable ||
            now.width * now.height <= largest)
            continue;
        largest = now.width * now.height;
        x_->window = window;
        x_->top_level = around;
    }
    return x_->window;
}

void Desktop::expose() {
    if (!x_ || x_->top_level == None) return;
    x_->XClearArea(x_->display, x_->window, 0, 0, 0, 0, True);
    x_->XSync(x_->display, False);
}

void Desktop::stretch(int pixels) {
    XWindowAttributes now{};
    if (!x_ || x_->top_level == None || x_->XGetWindowAttributes(x_->display, x_->top_level, &now) == 0)
        return;
    x_->stretched = {x_->top_level, {now.width, now.height}};
    x_->resize(x_->top_level, {now.width + pixels, now.height + pixels});
}

void Desktop::relax() {
    if (x_ && x_->stretched.first != None)
        x_->resize(std::exchange(x_->stretched.first, None), x_->stretched.second);
}

}  // namespace cli
