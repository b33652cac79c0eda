// Another preloaded library, as overlays and tracers are. It finds the driver's functions in both usual ways,
// and prints a line for each frame. With WHOLE_VIEWPORTS set, it plays a driver that drops their fractions.

#include <EGL/egl.h>
#include <dlfcn.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

decltype(&eglGetProcAddress) driver_loader() {
    return reinterpret_cast<decltype(&eglGetProcAddress)>(dlsym(RTLD_NEXT, "eglGetProcAddress"));
}

void set_whole_viewport(unsigned index, const float* box) {
    const std::array whole{std::round(box[0]), std::round(box[1]), box[2], box[3]};
    reinterpret_cast<decltype(&set_whole_viewport)>(driver_loader()("glViewportIndexedfv"))(index,
                                                                                            whole.data());
}

/// Before any hook has run.
const auto driver_swap =
    reinterpret_cast<decltype(&eglSwapBuffers)>(dlsym(dlopen("libEGL.so.1", RTLD_LAZY), "eglSwapBuffers"));

}  // namespace

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface) {
    std::puts("overlay");
    return driver_swap(dpy, surface);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* procname) {
    if (std::getenv("WHOLE_VIEWPORTS") != nullptr && std::string_view(procname) == "glViewportIndexedfv")
        return reinterpret_cast<__eglMustCastToProperFunctionPointerType>(set_whole_viewport);
    return driver_loader()(procname);
}
