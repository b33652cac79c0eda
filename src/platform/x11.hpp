#pragma once

#include <X11/Xlib.h>

#include <array>
#include <memory>

namespace mural::x11 {

/// A connection of mural's own to the server that `DISPLAY` names. Its errors never reach the
/// process's error handler, which by default would end the program. Throws `no_driver`.
std::shared_ptr<Display> open_display();

/// Has XGetGeometry on this connection succeed with a size of 0 for a window that is gone. Mesa's software
/// drivers do not check it for failure, and would allocate buffers of whatever size lay on the stack.
void give_lost_windows_no_size(Display* display);

void free(void* data);

/// Keeps the errors of one connection from the process's handler for a while, and leaves that handler alone.
class ErrorTrap {
public:
    explicit ErrorTrap(Display* display);
    ~ErrorTrap();
    ErrorTrap(const ErrorTrap&) = delete;
    ErrorTrap& operator=(const ErrorTrap&) = delete;

private:
    Display* display_;
    std::array<void (*)(), 256> previous_{};
};

}  // namespace mural::x11
