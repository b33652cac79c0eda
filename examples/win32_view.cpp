// A plain Win32 window with buttons beside a mural view. The program keeps its message loop, and the view has
// a render thread. Turn and the wheel go around the city, and Save writes the picture at twice its size.

#include <windows.h>

#include "common/city.hpp"
#include "common/command_line.hpp"

#include <mural/mural.hpp>

namespace {

constexpr int button_width = 100;
constexpr int button_height = 40;

class Panel {
public:
    Panel(HWND window, mural::Size size, std::filesystem::path output)
        : output_(std::move(output)),
          turn_(add_button(window, L"Turn", 0)),
          save_(add_button(window, L"Save", 1)),
          view_({.parent = reinterpret_cast<mural::WindowHandle>(window),
                 .rect = {button_width, 0, size.width, size.height},
                 .pacing = mural::Pacing::on_demand,
                 .on_ready = [this](mural::View&) { city_.emplace(); },
                 .on_frame = [this](mural::View&, const mural::ViewFrame& frame) { draw(frame); },
                 .on_input =
                     [this](mural::View& view, const mural::Input& input) {
                         if (input.kind == mural::Input::Kind::wheel) turn(view, 10 * input.wheel_y);
                     }}) {}

    void resize(int width, int height) {
        view_.set_rect({button_width, 0, std::max(width - button_width, 1), std::max(height, 1)});
    }

    /// No exception may leave a window procedure.
    void press(LPARAM button) try {
        if (button == turn_) view_.post([this] { turn(view_, 30); });
        if (button == save_) view_.save(output_, 2);
    } catch (const std::exception& error) {
        example::report(error);
    }

    void end() { view_.end(); }

private:
    static LPARAM add_button(HWND window, const wchar_t* label, int row) {
        return reinterpret_cast<LPARAM>(CreateWindowW(L"BUTTON", label, WS_CHILD | WS_VISIBLE, 0,
                                                      row * button_height, button_width, button_height,
                                                      window, nullptr, nullptr, nullptr));
    }

    void draw(const mural::ViewFrame& frame) const {
        if (city_) city_->draw(example::City::projection(frame.design), example::City::view(degrees_));
    }

    void turn(mural::View& view, double degrees) {
        degrees_ += static_cast<float>(degrees);
        view.request_frame();
    }

    // Only the render thread touches these two.
    std::optional<example::City> city_;
    float degrees_ = 30;

    std::filesystem::path output_;
    LPARAM turn_;
    LPARAM save_;
    mural::View view_;
};

LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
    auto* panel = static_cast<Panel*>(GetPropW(window, L"panel"));
    if (panel != nullptr && message == WM_SIZE) panel->resize(LOWORD(lparam), HIWORD(lparam));
    if (panel != nullptr && message == WM_COMMAND) panel->press(lparam);
    if (message == WM_DESTROY) PostQuitMessage(0);
    return DefWindowProcW(window, message, wparam, lparam);
}

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {640, 400});
    WNDCLASSW kind{};
    kind.lpfnWndProc = procedure;
    kind.hCursor = LoadCursorW(nullptr, IDC_ARROW);
    kind.hbrBackground = GetSysColorBrush(COLOR_BTNFACE);
    kind.lpszClassName = L"example";
    RegisterClassW(&kind);

    // Without WS_CLIPCHILDREN, the window would paint its background over the view.
    constexpr DWORD style = WS_OVERLAPPEDWINDOW | WS_CLIPCHILDREN;
    RECT frame{0, 0, button_width + command.size.width, command.size.height};
    AdjustWindowRect(&frame, style, FALSE);
    HWND window =
        CreateWindowW(kind.lpszClassName, L"mural in Win32", style, CW_USEDEFAULT, CW_USEDEFAULT,
                      frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr, nullptr, nullptr);

    Panel panel(window, command.size, command.output);
    SetPropW(window, L"panel", &panel);
    ShowWindow(window, SW_SHOW);
    for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) {
        TranslateMessage(&message);
        DispatchMessageW(&message);
    }
    panel.end();
} catch (const std::exception& error) {
    return example::report(error);
}
