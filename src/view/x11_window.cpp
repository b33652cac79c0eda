#include "platform/glx.hpp"
#include "platform/shared_library.hpp"
#include "view/native_window.hpp"

#include "platform/x11.hpp"
#include "view/x11_input.hpp"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <charconv>
#include <mutex>

namespace mural {
namespace {

struct Functions {
    SharedLibrary library{"libX11.so.6"};
    MURAL_IMPORT(library, XChangeProperty);
    MURAL_IMPORT(library, XCreateColormap);
    MURAL_IMPORT(library, XCreateWindow);
    MURAL_IMPORT(library, XDestroyWindow);
    MURAL_IMPORT(library, XFlush);
    MURAL_IMPORT(library, XGetInputFocus);
    MURAL_IMPORT(library, XGetVisualInfo);
    MURAL_IMPORT(library, XGetWindowAttributes);
    MURAL_IMPORT(library, XGetWindowProperty);
    MURAL_IMPORT(library, XInternAtom);
    MURAL_IMPORT(library, XMapWindow);
    MURAL_IMPORT(library, XMoveResizeWindow);
    MURAL_IMPORT(library, XNextEvent);
    MURAL_IMPORT(library, XPending);
    MURAL_IMPORT(library, XQueryTree);
    MURAL_IMPORT(library, XSelectInput);
    MURAL_IMPORT(library, XSetInputFocus);
    MURAL_IMPORT(library, XSetWMProtocols);
    MURAL_IMPORT(library, XUnmapWindow);
};

const Functions& api() {
    static const Functions functions;
    return functions;
}

/// Ends a `poll` from another thread.
class Doorbell {
public:
    Doorbell() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        if (descriptor_ < 0)
            fail(ErrorCode::io, "cannot make an event descriptor: {}",
                 std::generic_category().message(errno));
    }
    ~Doorbell() { close(descriptor_); }
    Doorbell(const Doorbell&) = delete;
    Doorbell& operator=(const Doorbell&) = delete;

    [[nodiscard]] int descriptor() const { return descriptor_; }
    void ring() const { eventfd_write(descriptor_, 1); }
    void silence() const {
        eventfd_t rings = 0;
        eventfd_read(descriptor_, &rings);
    }

private:
    int descriptor_;
};

/// It has a connection of its own, so it takes no event from the host, and none of its errors ends the
/// process.
class X11Window final : public NativeWindow {
public:
    explicit X11Window(const ViewOptions& options)
        : parent_(options.parent),
          window_(options.attach),
          is_own_(options.attach == None),
          rect_(options.rect) {}

    ~X11Window() override {
        if (is_own_ && window_ != None) api().XDestroyWindow(display(), window_);
    }

    std::unique_ptr<NativeContext> open(const ViewOptions& options, const NativeRequest& request,
                                        const NativeContext* share) {
        const Window given = is_own_ ? parent_ : window_;
        const std::optional<XWindowAttributes> host = attributes_of(given != None ? given : root());
        if (!host) fail(ErrorCode::invalid_argument, "{:#x} is not a window on this display", given);

        // A deeper visual would let the desktop show through wherever the picture's alpha is low.
        auto context = glx::open_for_window(request, share, is_own_ ? 0 : host->visual->visualid,
                                            DefaultDepth(display(), DefaultScreen(display())));
        context_ = context.get();
        if (is_own_)
            create_window(parent_ != None ? place_in(*host) : Rect::of(request.surface), options.title);
        select_events();
        if (is_own_) api().XMapWindow(display(), window_);
        watch_ancestors();
        refresh();
        context_->set_window(news_.gone ? None : window_);
        return context;
    }

    [[nodiscard]] WindowHandle handle() const override { return window_; }
    void wake() override { doorbell_.ring(); }
    void set_vsync(bool on) override { context_->set_vsync(on); }
    void swap_buffers() override { context_->swap_buffers(); }

    void set_rect(Rect rect) override {
        const std::lock_guard lock(mutex_);
        rect_ = rect;
        is_stale_ = true;
        wake();
    }

    void hide() override {
        if (is_own_) api().XUnmapWindow(display(), window_);
        api().XFlush(display());
    }

    WindowNews take_news() override {
        const std::lock_guard lock(mutex_);
        while (api().XPending(display()) > 0) {
            XEvent event;
            api().XNextEvent(display(), &event);
            handle_event(event);
        }
        if (std::exchange(is_stale_, false)) refresh();
        return std::exchange(news_, {news_.size, news_.display_scale, news_.visible, news_.gone});
    }

    void wait(std::optional<Clock::time_point> deadline) override {
        if (api().XPending(display()) > 0) return;
        const std::chrono::nanoseconds left =
            std::max(deadline.value_or(Clock::now()) - Clock::now(), Clock::duration::zero());
        const timespec timeout{left.count() / std::nano::den, left.count() % std::nano::den};
        std::array<pollfd, 2> sources{
            {{ConnectionNumber(display()), POLLIN, 0}, {doorbell_.descriptor(), POLLIN, 0}}};
        ppoll(sources.data(), sources.size(), deadline ? &timeout : nullptr, nullptr);
        doorbell_.silence();
    }

private:
    [[nodiscard]] Display* display() const { return display_.get(); }
    [[nodiscard]] Window root() const { return DefaultRootWindow(display()); }
    [[nodiscard]] Atom atom(const char* name) const { return api().XInternAtom(display(), name, False); }

    [[nodiscard]] std::optional<XWindowAttributes> attributes_of(Window window) const {
        XWindowAttributes attributes{};
        if (api().XGetWindowAttributes(display(), window, &attributes) == 0) return std::nullopt;
        return attributes;
    }

    [[nodiscard]] Rect place_in(const XWindowAttributes& parent) const {
        return rect_.empty() ? Rect{0, 0, parent.width, parent.height} : rect_;
    }

    void create_window(Rect rect, const std::string& title) {
        XVisualInfo wanted{};
        wanted.visualid = context_->visual();
        int count = 0;
        const std::unique_ptr<XVisualInfo, void (*)(void*)> visual(
            api().XGetVisualInfo(display(), VisualIDMask, &wanted, &count), x11::free);
        XSetWindowAttributes attributes{};
        attributes.colormap = api().XCreateColormap(display(), root(), visual->visual, AllocNone);
        window_ = api().XCreateWindow(display(), parent_ != None ? parent_ : root(), rect.x, rect.y,
                                      rect.width, rect.height, 0, visual->depth, InputOutput, visual->visual,
                                      CWColormap | CWBorderPixel, &attributes);
        if (parent_ != None) return;

        Atom close_request = atom("WM_DELETE_WINDOW");
        api().XSetWMProtocols(display(), window_, &close_request, 1);
        for (const Atom name : {Atom{XA_WM_NAME}, atom("_NET_WM_NAME")}) {
            api().XChangeProperty(display(), window_, name, atom("UTF8_STRING"), 8, PropModeReplace,
                                  reinterpret_cast<const unsigned char*>(title.data()),
                                  static_cast<int>(title.size()));
        }
    }

    void select_events() const {
        constexpr long mask = StructureNotifyMask | ExposureMask | PointerMotionMask | LeaveWindowMask |
                              KeyPressMask | KeyReleaseMask;
        api().XSelectInput(display(), window_, mask);
        // Only one client can have a window's button presses, so this fails if the host does.
        api().XSelectInput(display(), window_, mask | ButtonPressMask | ButtonReleaseMask);
        api().XSelectInput(display(), root(), PropertyChangeMask);
    }

    /// A window is told nothing when one around it is hidden.
    void watch_ancestors() const {
        for (Window window = window_;;) {
            Window top = None;
            Window* children = nullptr;
            unsigned count = 0;
            if (api().XQueryTree(display(), window, &top, &window, &children, &count) == 0) return;
            if (children != nullptr) x11::free(children);
            if (window == top || window == None) return;
            api().XSelectInput(display(), window, StructureNotifyMask);
        }
    }

    /// Desktops announce their enlargement as the resource Xft.dpi.
    [[nodiscard]] double read_display_scale() const {
        Atom type = None;
        int bits = 0;
        unsigned long length = 0;
        unsigned long left = 0;
        unsigned char* data = nullptr;
        api().XGetWindowProperty(display(), root(), XA_RESOURCE_MANAGER, 0, 1 << 20, False, XA_STRING, &type,
                                 &bits, &length, &left, &data);
        if (data == nullptr) return 1;
        const std::string resources(reinterpret_cast<const char*>(data), length);
        x11::free(data);

        double dpi = 0;
        const std::size_t at = resources.find_first_of("0123456789\n", resources.find("Xft.dpi:"));
        if (at != std::string::npos)
            std::from_chars(&resources[at], resources.data() + resources.size(), dpi);
        return dpi > 0 ? dpi / 96 : 1;
    }

    /// Asks the server how things stand, which is simpler than following each event.
    void refresh() {
        if (const auto parent = parent_ != None ? attributes_of(parent_) : std::nullopt) {
            const Rect rect = place_in(*parent);
            api().XMoveResizeWindow(display(), window_, rect.x, rect.y, rect.width, rect.height);
        }
        const std::optional<XWindowAttributes> now = news_.gone ? std::nullopt : attributes_of(window_);
        news_.gone = !now;
        news_.visible = now && now->map_state == IsViewable;
        if (!now) return context_->set_window(None);
        news_.size = {now->width, now->height};
        news_.display_scale = read_display_scale();
    }

    /// Some toolkits keep the keyboard in a window of their own. A child borrows it from a click until the
    /// pointer leaves.
    void follow_focus(const XEvent& event) {
        if (parent_ == None || (event.type != ButtonPress && event.type != LeaveNotify)) return;
        Window focus = None;
        int revert = RevertToParent;
        api().XGetInputFocus(display(), &focus, &revert);
        if (event.type == ButtonPress && event.xbutton.button <= Button3 && focus != window_) {
            lender_ = focus;
            api().XSetInputFocus(display(), window_, RevertToParent, CurrentTime);
        } else if (event.type == LeaveNotify && focus == window_ && lender_ != None) {
            api().XSetInputFocus(display(), lender_, RevertToParent, CurrentTime);
        }
    }

    void handle_event(XEvent& event) {
        follow_focus(event);
        if (std::optional<Input> input = x11::input_of(event))
            return news_.inputs.push_back(std::move(*input));
        switch (event.type) {
            case Expose: news_.needs_drawing = true; break;
            case ClientMessage:
                news_.asked_to_close |=
                    static_cast<Atom>(event.xclient.data.l[0]) == atom("WM_DELETE_WINDOW");
                break;
            case PropertyNotify: is_stale_ |= event.xproperty.atom == XA_RESOURCE_MANAGER; break;
            case ReparentNotify: watch_ancestors(); [[fallthrough]];
            case ConfigureNotify:
            case DestroyNotify:
            case MapNotify:
            case UnmapNotify: is_stale_ = true; break;
            default: break;
        }
    }

    std::shared_ptr<Display> display_ = x11::open_display();
    Doorbell doorbell_;
    glx::WindowContext* context_ = nullptr;
    Window parent_;
    Window window_;
    bool is_own_;
    Window lender_ = None;
    WindowNews news_;

    std::mutex mutex_;
    Rect rect_;
    bool is_stale_ = false;
};

}  // namespace

OpenedWindow open_native_window(const ViewOptions& options, const NativeRequest& request,
                                const NativeContext* share) {
    auto window = std::make_unique<X11Window>(options);
    std::unique_ptr<NativeContext> context = window->open(options, request, share);
    return {std::move(window), std::move(context)};
}

}  // namespace mural
