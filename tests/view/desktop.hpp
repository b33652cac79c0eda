#pragma once

#include <mural/view.hpp>

namespace mural::test {

/// The X server as a host program and its user meet it. It needs no window manager.
class Desktop {
public:
    /// Throws if `DISPLAY` names no server.
    Desktop();
    ~Desktop();
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    /// A white window that is on the screen.
    WindowHandle open(Rect rect, WindowHandle parent = 0);
    void resize(WindowHandle window, Size size);
    void show(WindowHandle window, bool shown);
    void destroy(WindowHandle window);
    /// As the button in a title bar does.
    void ask_to_close(WindowHandle window);
    /// With 0, the desktop states none.
    void set_dpi(int dpi);

    /// 0 if no window on the screen has this title.
    WindowHandle find(const std::string& title);
    std::vector<WindowHandle> children_of(WindowHandle window);
    /// What the screen shows there, as RGB.
    Image screenshot(WindowHandle window);

    // These go through the server's own input devices.
    void point_at(WindowHandle window, int x, int y);
    void button(int number, bool down);
    void click(int number = 1);
    /// By the name of an X key symbol.
    void key(const char* name, bool down);
    void type(const char* name);

private:
    struct Connection;
    std::unique_ptr<Connection> x_;
};

/// Waits for something that another thread or program does. False if it does not happen in half a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace mural::test
