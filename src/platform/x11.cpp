#include "platform/shared_library.hpp"

#include "platform/x11.hpp"

#include <X11/Xlibint.h>

#include <cstdlib>

namespace mural::x11 {
namespace {

struct Functions {
    SharedLibrary library{"libX11.so.6"};
    MURAL_IMPORT(library, XAddExtension);
    MURAL_IMPORT(library, XCloseDisplay);
    MURAL_IMPORT(library, XESetError);
    MURAL_IMPORT(library, XESetWireToError);
    MURAL_IMPORT(library, XFree);
    MURAL_IMPORT(library, XInitThreads);
    MURAL_IMPORT(library, XOpenDisplay);
    MURAL_IMPORT(library, XSync);
};

const Functions& api() {
    static const Functions functions;
    return functions;
}

constexpr int error_codes = 256;

/// Xlib drops an error that the connection's converter for its code turns down.
Bool drop_error(Display* /*display*/, XErrorEvent* /*event*/, xError* /*wire*/) {
    return False;
}

}  // namespace

std::shared_ptr<Display> open_display() {
    const std::string name = or_empty(std::getenv("DISPLAY"));
    if (name.empty()) fail(ErrorCode::no_driver, "DISPLAY is not set");
    api().XInitThreads();
    Display* display = api().XOpenDisplay(nullptr);
    if (display == nullptr) fail(ErrorCode::no_driver, "the X display '{}' cannot be opened", name);
    for (int code = 1; code < error_codes; ++code) api().XESetWireToError(display, code, drop_error);
    return {display, api().XCloseDisplay};
}

void give_lost_windows_no_size(Display* display) {
    // Xlib then reads the error as the reply, and its padding as the size.
    const auto accept = [](Display*, xError* error, XExtCodes*, int* status) -> int {
        if (error->majorCode != X_GetGeometry) return False;
        *status = True;
        return True;
    };
    if (const XExtCodes* codes = api().XAddExtension(display))
        api().XESetError(display, codes->extension, accept);
}

void free(void* data) {
    api().XFree(data);
}

ErrorTrap::ErrorTrap(Display* display) : display_(display) {
    api().XSync(display_, False);  // Errors so far are the host's.
    for (int code = 1; code < error_codes; ++code) {
        previous_[code] = reinterpret_cast<void (*)()>(api().XESetWireToError(display_, code, drop_error));
    }
}

ErrorTrap::~ErrorTrap() {
    api().XSync(display_, False);
    for (int code = 1; code < error_codes; ++code) {
        api().XESetWireToError(display_, code, reinterpret_cast<decltype(&drop_error)>(previous_[code]));
    }
}

}  // namespace mural::x11
