#include "driver.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

namespace capture {
namespace {

/// A plug-in's libraries are not among those that `RTLD_NEXT` searches, yet its calls come to the hooks.
void* find_in_loaded_driver(const char* name) {
    for (const char* library : {"libGL.so.1", "libGLX.so.0", "libEGL.so.1", "libOpenGL.so.0",
                                "libGLESv2.so.2", "libGLESv1_CM.so.1"}) {
        // The handle stays open, so that the address stays good.
        void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
        if (void* address = handle != nullptr ? next_dlsym()(handle, name) : nullptr) return address;
    }
    return nullptr;
}

}  // namespace

Dlsym next_dlsym() {
    // Allocators call dlsym as they start, so nothing here may allocate or take a lock.
    static constinit std::atomic<Dlsym> known = nullptr;
    if (known == nullptr) {
        for (const char* version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5", "GLIBC_2.0"}) {
            const auto in_libc = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", version));
            if (in_libc == nullptr) continue;
            known = reinterpret_cast<Dlsym>(in_libc(RTLD_NEXT, "dlsym"));
            break;
        }
    }
    return known;
}

void* next_function(const char* name) {
    void* address = next_dlsym()(RTLD_NEXT, name);
    if (address == nullptr) address = find_in_loaded_driver(name);
    dlerror();
    return address;
}

Loader driver_loader(bool egl) {
    void* loader = next_function(egl ? "eglGetProcAddress" : "glXGetProcAddressARB");
    if (loader == nullptr) throw std::runtime_error("the program's OpenGL library cannot be found");
    return reinterpret_cast<Loader>(loader);
}

bool is_preloaded(const void* code) {
    const char* variable = std::getenv("LD_PRELOAD");
    Dl_info info{};
    if (variable == nullptr || dladdr(code, &info) == 0) return false;
    const auto file_name = [](std::string_view path) { return path.substr(path.rfind('/') + 1); };
    for (std::string_view rest = variable; !rest.empty();) {
        const std::string_view entry = rest.substr(0, rest.find_first_of(": "));
        if (!entry.empty() && file_name(entry) == file_name(info.dli_fname)) return true;
        rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    }
    return false;
}

}  // namespace capture
