// The desktop that the view's tests drive, on Win32.

#include "view/desktop.hpp"

#include "platform/shared_library.hpp"
#include "platform/win32.hpp"

#include <mural/mural.hpp>

#include <GL/gl.h>

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

namespace mural::test {
namespace {

using win32::as;

constexpr PixelFormat rgb{Channels::rgb};

std::mutex frames_mutex;
std::map<HWND, Image> last_frames;
std::atomic<UINT> desktop_dpi = USER_DEFAULT_SCREEN_DPI;

/// Whether the driver's buffer is as large as `size`. A read beyond it writes nothing.
bool buffer_reaches(Size size) {
    constexpr GLuint unwritten = 0x04030201;
    GLuint corner = unwritten;
    glReadPixels(size.width - 1, size.height - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &corner);
    return corner != unwritten;
}

/// Wine puts no GL child window on the screen, so each frame is read back as it is handed over.
BOOL WINAPI keep_frame_and_swap(HDC device) {
    HWND window = WindowFromDC(device);
    try {
        Image frame(win32::client_size(window), rgb);
        // Wine resizes its X window some time after the HWND, even during a frame, and asks for no new one.
        bool may_be_torn = !buffer_reaches(frame.size());
        if (!may_be_torn) {
            read_pixels(Context::adopt_current(), {.framebuffer = 0}, frame.view());
            const std::lock_guard lock(frames_mutex);
            may_be_torn = last_frames.contains(window) && last_frames[window].size() != frame.size();
            last_frames[window] = std::move(frame);
        }
        if (may_be_torn) PostMessageW(window, WM_PAINT, 0, 0);
    } catch (const Error&) {
        // The window was resized or destroyed meanwhile. A test that needs this frame misses it.
    }
    return SharedLibrary("gdi32.dll").find<decltype(&SwapBuffers)>("SwapBuffers")(device);
}

/// No program can change a screen's scale.
UINT WINAPI pretend_dpi(HWND /*window*/) {
    return desktop_dpi;
}

void serve_messages() {
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
}

/// Serves each event at once, as the system would merge moves that wait.
void send(INPUT input) {
    if (SendInput(1, &input, sizeof input) != 1)
        throw std::runtime_error("cannot send input: " + win32::last_error());
    serve_messages();
}

void send_mouse(DWORD flags, int data = 0, POINT place = {}) {
    INPUT input{};
    input.type = INPUT_MOUSE;
    input.mi = {place.x, place.y, static_cast<DWORD>(data), flags, 0, 0};
    send(input);
}

/// Paints the last frames of `window` and of those inside it, as they lie in `outer`.
void paint(HWND window, HWND outer, MutableImageView screen) {
    if (!IsWindowVisible(window)) return;
    const auto found = last_frames.find(window);
    // A frame from before a resize is not shown.
    if (found != last_frames.end() && found->second.size() == win32::client_size(window)) {
        POINT corner{};
        MapWindowPoints(window, outer, &corner, 1);
        const ImageView frame = found->second.view();
        const Size size{std::min(frame.size.width, screen.size.width - int{corner.x}),
                        std::min(frame.size.height, screen.size.height - int{corner.y})};
        if (!size.empty())
            convert_pixels(frame.part(Rect::of(size)),
                           screen.part({corner.x, corner.y, size.width, size.height}));
    }
    // A new child goes below its siblings, where on X11 it goes above.
    for (HWND child = GetTopWindow(window); child != nullptr; child = GetWindow(child, GW_HWNDNEXT))
        paint(child, outer, screen);
}

}  // namespace

// Calls into a DLL go through pointers of these names, so these take the system's place in this program.
extern "C" {
decltype(&SwapBuffers) __imp_SwapBuffers = keep_frame_and_swap;
decltype(&GetDpiForWindow) __imp_GetDpiForWindow = pretend_dpi;
}

struct Desktop::Connection {
    std::vector<HWND> windows;
};

Desktop::Desktop() : x_(std::make_unique<Connection>()) {}

Desktop::~Desktop() {
    for (HWND window : x_->windows) DestroyWindow(window);
    const std::lock_guard lock(frames_mutex);
    last_frames.clear();
}

WindowHandle Desktop::open(Rect rect, WindowHandle parent) {
    WNDCLASSW kind{};
    kind.lpfnWndProc = DefWindowProcW;
    kind.lpszClassName = L"host";
    RegisterClassW(&kind);
    const DWORD style = WS_VISIBLE | WS_CLIPCHILDREN | (parent != 0 ? WS_CHILD : WS_POPUP);
    x_->windows.push_back(CreateWindowW(kind.lpszClassName, L"", style, rect.x, rect.y, rect.width,
                                        rect.height, as<HWND>(parent), nullptr, nullptr, nullptr));
    return reinterpret_cast<WindowHandle>(x_->windows.back());
}

void Desktop::resize(WindowHandle window, Size size) {
    // Wine's copy of a child's pixels fails, and it would wait for that copy for good.
    SetWindowPos(as<HWND>(window), nullptr, 0, 0, size.width, size.height,
                 SWP_NOMOVE | SWP_NOZORDER | SWP_NOCOPYBITS);
}

void Desktop::show(WindowHandle window, bool shown) {
    ShowWindow(as<HWND>(window), shown ? SW_SHOW : SW_HIDE);
}

void Desktop::destroy(WindowHandle window) {
    // Unlike DestroyWindow, this works from any thread.
    SendMessageW(as<HWND>(window), WM_CLOSE, 0, 0);
}

void Desktop::ask_to_close(WindowHandle window) {
    PostMessageW(as<HWND>(window), WM_SYSCOMMAND, SC_CLOSE, 0);
}

void Desktop::set_dpi(int dpi) {
    desktop_dpi = dpi != 0 ? dpi : USER_DEFAULT_SCREEN_DPI;
    for (HWND window : x_->windows) SendMessageW(window, WM_DPICHANGED_AFTERPARENT, 0, 0);
}

WindowHandle Desktop::find(const std::string& title) {
    HWND window = FindWindowA(nullptr, title.c_str());
    return IsWindowVisible(window) ? reinterpret_cast<WindowHandle>(window) : 0;
}

std::vector<WindowHandle> Desktop::children_of(WindowHandle window) {
    std::vector<WindowHandle> children;
    for (HWND child = GetTopWindow(as<HWND>(window)); child != nullptr;
         child = GetWindow(child, GW_HWNDNEXT)) {
        children.push_back(reinterpret_cast<WindowHandle>(child));
    }
    return children;
}

Image Desktop::screenshot(WindowHandle window) {
    Image screen(win32::client_size(as<HWND>(window)), rgb);
    std::memset(screen.view().data, 255, screen.view().stride * screen.size().height);
    const std::lock_guard lock(frames_mutex);
    paint(as<HWND>(window), as<HWND>(window), screen.view());
    return screen;
}

void Desktop::point_at(WindowHandle window, int x, int y) {
    POINT place{x, y};
    ClientToScreen(as<HWND>(window), &place);
    const auto in_65536ths = [](LONG pixel, int side) {
        return (pixel * 65536 + 32768) / GetSystemMetrics(side);
    };
    send_mouse(MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE, 0,
               {in_65536ths(place.x, SM_CXSCREEN), in_65536ths(place.y, SM_CYSCREEN)});
}

/// The numbers are X11's, where 4 and 5 are the wheel.
void Desktop::button(int number, bool down) {
    constexpr std::array<DWORD, 3> presses{MOUSEEVENTF_LEFTDOWN, MOUSEEVENTF_MIDDLEDOWN,
                                           MOUSEEVENTF_RIGHTDOWN};
    constexpr std::array<DWORD, 3> releases{MOUSEEVENTF_LEFTUP, MOUSEEVENTF_MIDDLEUP, MOUSEEVENTF_RIGHTUP};
    if (number <= 3) return send_mouse((down ? presses : releases).at(number - 1));
    if (down) send_mouse(MOUSEEVENTF_WHEEL, number == 4 ? WHEEL_DELTA : -WHEEL_DELTA);
}

void Desktop::key(const char* name, bool down) {
    const std::map<std::string_view, WORD> keys{
        {"Shift_L", VK_SHIFT}, {"Control_L", VK_CONTROL}, {"Left", VK_LEFT}, {"F5", VK_F5}};
    INPUT input{};
    input.type = INPUT_KEYBOARD;
    input.ki.wVk = name[1] == '\0' ? LOBYTE(VkKeyScanA(name[0])) : keys.at(name);
    input.ki.dwFlags = down ? 0 : KEYEVENTF_KEYUP;
    send(input);
}

void Desktop::click(int number) {
    for (const bool down : {true, false}) button(number, down);
}

void Desktop::type(const char* name) {
    for (const bool down : {true, false}) key(name, down);
}

bool eventually(const std::function<bool()>& condition) {
    for (const ULONGLONG deadline = GetTickCount64() + 30'000; GetTickCount64() < deadline; Sleep(2)) {
        serve_messages();
        if (condition()) return true;
    }
    return false;
}

}  // namespace mural::test
