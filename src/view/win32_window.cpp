#include "view/native_window.hpp"

#include "core/fail.hpp"
#include "platform/wgl.hpp"
#include "platform/win32.hpp"
#include "view/win32_input.hpp"

#include <commctrl.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace mural {
namespace {

using win32::as;

/// Only ever posted to a window of mural's own class.
constexpr UINT refresh_message = WM_USER;

win32::Handle checked(HANDLE handle) {
    if (handle == nullptr) fail(ErrorCode::io, "cannot make an event or a timer: {}", win32::last_error());
    return win32::Handle(handle);
}

win32::Handle make_event() {
    return checked(CreateEventW(nullptr, FALSE, FALSE, nullptr));
}

/// An ordinary timer ticks every 15.6 ms, which is too coarse to pace frames. Windows has had a finer since
/// 2018.
win32::Handle make_timer() {
    constexpr DWORD high_resolution = 2;
    HANDLE fine = CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS);
    return checked(fine != nullptr ? fine : CreateWaitableTimerExW(nullptr, nullptr, 0, TIMER_ALL_ACCESS));
}

bool belongs_to_this_thread(HWND window) {
    return GetWindowThreadProcessId(window, nullptr) == GetCurrentThreadId();
}

/// The UI thread turns the window's messages into news, so the thread that draws never waits for it.
class Win32Window final : public NativeWindow {
public:
    explicit Win32Window(const ViewOptions& options)
        : parent_(as<HWND>(options.parent)),
          window_(as<HWND>(options.attach)),
          is_own_(options.attach == 0),
          rect_(options.rect) {}

    ~Win32Window() override {
        watch({});
        if (window_ == nullptr || news_.gone) return;
        KillTimer(window_, id());
        if (is_own_) DestroyWindow(window_);
    }

    std::unique_ptr<NativeContext> open(const ViewOptions& options, const NativeRequest& request,
                                        const NativeContext* share) {
        const WindowHandle given = is_own_ ? options.parent : options.attach;
        if (given != 0 && !IsWindow(as<HWND>(given)))
            fail(ErrorCode::invalid_argument, "{:#x} is not a window", given);
        if (!is_own_ && !belongs_to_this_thread(window_)) {
            fail(ErrorCode::invalid_argument,
                 "a view can attach only to a window of its own thread: make {:#x} its parent instead",
                 given);
        }
        if (is_own_) create_window(request.surface, options.title);

        auto context = wgl::open_for_window(window_, request, share);
        context_ = context.get();
        if (is_own_) ShowWindow(window_, stands_alone() ? SW_SHOW : SW_SHOWNA);
        refresh();
        return context;
    }

    [[nodiscard]] WindowHandle handle() const override { return reinterpret_cast<WindowHandle>(window_); }
    void set_vsync(bool on) override { context_->set_vsync(on); }

    void swap_buffers() override {
        if (!is_gone()) context_->swap_buffers();
    }

    void wake() override {
        SetEvent(drawer_bell_.get());
        SetEvent(server_bell_.get());
    }

    void set_rect(Rect rect) override {
        {
            const std::lock_guard lock(mutex_);
            rect_ = rect;
        }
        if (is_gone()) return;
        if (on_ui_thread()) return refresh();
        PostMessageW(window_, refresh_message, 0, 0);
    }

    void hide() override {
        if (is_own_ && !is_gone()) ShowWindowAsync(window_, SW_HIDE);
    }

    WindowNews take_news() override {
        // A program with nothing but this window has no loop of its own.
        if (stands_alone() && on_ui_thread()) {
            for (MSG message; !is_gone() && PeekMessageW(&message, window_, 0, 0, PM_REMOVE);) {
                if (!serve(message)) break;
            }
        }
        if (is_gone()) context_->leave_window();
        const std::lock_guard lock(mutex_);
        return std::exchange(news_, {news_.size, news_.display_scale, news_.visible, news_.gone});
    }

    void wait(std::optional<Clock::time_point> deadline) override {
        if (deadline) {
            using Ticks = std::chrono::duration<LONGLONG, std::ratio<1, 10'000'000>>;
            LARGE_INTEGER due{};
            due.QuadPart = -std::chrono::ceil<Ticks>(*deadline - Clock::now()).count();
            if (due.QuadPart >= 0) return;
            SetWaitableTimer(timer_.get(), &due, 0, nullptr, nullptr, FALSE);
        }
        const std::array sources{drawer_bell_.get(), timer_.get()};
        WaitForMultipleObjects(deadline ? 2 : 1, sources.data(), FALSE, INFINITE);
    }

    void serve_until(const std::function<bool()>& done, bool closing) override {
        if (!on_ui_thread()) return;
        HANDLE bell = server_bell_.get();
        while (!done()) {
            // Peeking answers what other threads have sent, which a callback may be waiting for.
            MSG message;
            if (closing) {
                PeekMessageW(&message, nullptr, 0, 0, PM_NOREMOVE | PM_QS_SENDMESSAGE);
            } else if (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE)) {
                closing = !serve(message);
                continue;
            }
            MsgWaitForMultipleObjects(1, &bell, FALSE, INFINITE, closing ? QS_SENDMESSAGE : QS_ALLINPUT);
        }
    }

private:
    [[nodiscard]] UINT_PTR id() const { return reinterpret_cast<UINT_PTR>(this); }
    [[nodiscard]] bool stands_alone() const { return is_own_ && parent_ == nullptr; }
    [[nodiscard]] bool on_ui_thread() const { return GetCurrentThreadId() == ui_thread_; }

    [[nodiscard]] bool is_gone() {
        const std::lock_guard lock(mutex_);
        // A window goes without a message when its thread ends.
        news_.gone = news_.gone || !IsWindow(window_);
        return news_.gone;
    }

    template <typename Change>
    void report(Change change) {
        const std::lock_guard lock(mutex_);
        change(news_);
        SetEvent(drawer_bell_.get());
    }

    /// False for WM_QUIT, which closes the view and is put back for the host's own loop.
    bool serve(const MSG& message) {
        if (message.message != WM_QUIT) {
            TranslateMessage(&message);
            DispatchMessageW(&message);
            return true;
        }
        PostQuitMessage(static_cast<int>(message.wParam));
        report([](WindowNews& news) { news.asked_to_close = true; });
        return false;
    }

    void create_window(Size size, const std::string& title) {
        if (parent_ != nullptr) {
            window_ = win32::create_window(WS_CHILD | WS_TABSTOP, parent_, placed_ = place());
            return;
        }
        window_ = win32::create_window(WS_OVERLAPPEDWINDOW, nullptr,
                                       {CW_USEDEFAULT, CW_USEDEFAULT, size.width, size.height}, title);
        // The frame's width depends on the screen that the window has landed on.
        RECT frame{0, 0, size.width, size.height};
        AdjustWindowRectExForDpi(&frame, WS_OVERLAPPEDWINDOW, FALSE, 0, GetDpiForWindow(window_));
        move_to(frame, SWP_NOMOVE);
    }

    /// The view draws afresh, so the old pixels need not be carried along.
    void move_to(const RECT& frame, UINT flags = 0) const {
        SetWindowPos(window_, nullptr, frame.left, frame.top, frame.right - frame.left,
                     frame.bottom - frame.top, flags | SWP_NOZORDER | SWP_NOACTIVATE | SWP_NOCOPYBITS);
    }

    Rect place() {
        const std::lock_guard lock(mutex_);
        return rect_.empty() ? Rect::of(win32::client_size(parent_)) : rect_;
    }

    /// Has the messages of exactly these windows pass through `intercept`.
    void watch(const std::vector<HWND>& windows) {
        for (HWND window : std::exchange(watched_, windows)) {
            if (std::ranges::find(windows, window) == windows.end())
                RemoveWindowSubclass(window, intercept, id());
        }
        for (HWND window : windows) SetWindowSubclass(window, intercept, id(), 0);
    }

    /// A window is told nothing when one around it is resized or hidden. Those of other threads can only be
    /// polled.
    void watch_ancestors() {
        std::vector<HWND> near_ones;
        bool polls = false;
        for (HWND window = window_; window != nullptr && window != GetDesktopWindow();
             window = GetAncestor(window, GA_PARENT)) {
            if (belongs_to_this_thread(window)) {
                near_ones.push_back(window);
            } else {
                polls = true;
            }
        }
        if (near_ones != watched_) watch(near_ones);
        constexpr UINT milliseconds = 100;
        if (polls) {
            SetTimer(window_, id(), milliseconds, nullptr);
        } else {
            KillTimer(window_, id());
        }
    }

    /// Asks how things stand, which is simpler than following each message.
    void refresh() {
        if (is_gone()) return;
        watch_ancestors();
        if (const Rect rect = parent_ != nullptr ? place() : placed_; rect != std::exchange(placed_, rect)) {
            move_to({rect.x, rect.y, rect.x + rect.width, rect.y + rect.height});
        }
        const Size size = win32::client_size(window_);
        const double scale = GetDpiForWindow(window_) / double{USER_DEFAULT_SCREEN_DPI};
        const bool visible = IsWindowVisible(window_) && !IsIconic(GetAncestor(window_, GA_ROOT));

        const std::lock_guard lock(mutex_);
        if (size == news_.size && scale == news_.display_scale && visible == news_.visible) return;
        news_.size = size;
        news_.display_scale = scale;
        news_.visible = visible;
        news_.needs_drawing = true;
        SetEvent(drawer_bell_.get());
    }

    static LRESULT CALLBACK intercept(HWND window, UINT message, WPARAM wparam, LPARAM lparam, UINT_PTR id,
                                      DWORD_PTR /*data*/) {
        // The host's procedure may destroy the view, so it comes last.
        const std::optional<LRESULT> answer =
            as<Win32Window*>(id)->handle_message(window, message, wparam, lparam);
        return answer ? *answer : DefSubclassProc(window, message, wparam, lparam);
    }

    /// Empty to pass the message on.
    std::optional<LRESULT> handle_message(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
        if (message == WM_WINDOWPOSCHANGED || message == WM_DPICHANGED ||
            message == WM_DPICHANGED_AFTERPARENT)
            refresh();
        if (window != window_) return std::nullopt;

        if (message == WM_PAINT) report([](WindowNews& news) { news.needs_drawing = true; });
        if (message == WM_ERASEBKGND) return 1;
        if (message == WM_DESTROY) {
            watch({});
            report([](WindowNews& news) {
                news.gone = true;
                news.visible = false;
            });
        }
        if (message == WM_TIMER && wparam == id()) {
            refresh();
            return 0;
        }
        const std::optional<Input> input = win32::input_of(window, message, wparam, lparam);
        if (input && !is_idle_move(*input)) report([&](WindowNews& news) { news.inputs.push_back(*input); });
        if (!is_own_) return std::nullopt;
        return input ? follow_input(*input, wparam) : handle_own_message(message, lparam);
    }

    /// Windows reports a move whenever the capture or the windows under a resting pointer change.
    bool is_idle_move(const Input& input) {
        if (input.kind != Input::Kind::move) return false;
        const std::pair place{input.x, input.y};
        return std::exchange(pointer_, place) == place;
    }

    [[nodiscard]] std::optional<LRESULT> follow_input(const Input& input, WPARAM buttons) const {
        // The system still gets keys, for Alt+F4 and menus.
        if (!input.key.empty()) return std::nullopt;
        if (input.kind == Input::Kind::press) {
            HWND window = window_;  // The window that loses the focus may destroy the view.
            SetCapture(window);
            SetFocus(window);
        } else if (input.kind == Input::Kind::release &&
                   (buttons & (MK_LBUTTON | MK_MBUTTON | MK_RBUTTON)) == 0) {
            ReleaseCapture();
        }
        return 0;
    }

    std::optional<LRESULT> handle_own_message(UINT message, LPARAM lparam) {
        switch (message) {
            case refresh_message: refresh(); return 0;
            case WM_CLOSE: report([](WindowNews& news) { news.asked_to_close = true; }); return 0;
            case WM_DPICHANGED: move_to(*as<const RECT*>(lparam)); return 0;
            case WM_GETDLGCODE: return DLGC_WANTARROWS | DLGC_WANTCHARS;
            default: return std::nullopt;
        }
    }

    DWORD ui_thread_ = GetCurrentThreadId();
    win32::Handle drawer_bell_ = make_event();
    win32::Handle server_bell_ = make_event();
    win32::Handle timer_ = make_timer();
    wgl::WindowContext* context_ = nullptr;
    HWND parent_;
    HWND window_;
    bool is_own_;

    // Only for the UI thread.
    std::vector<HWND> watched_;
    Rect placed_;
    std::optional<std::pair<double, double>> pointer_;

    std::mutex mutex_;
    Rect rect_;
    WindowNews news_;
};

}  // namespace

OpenedWindow open_native_window(const ViewOptions& options, const NativeRequest& request,
                                const NativeContext* share) {
    auto window = std::make_unique<Win32Window>(options);
    std::unique_ptr<NativeContext> context = window->open(options, request, share);
    return {std::move(window), std::move(context)};
}

}  // namespace mural
