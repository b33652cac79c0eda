#include "core/fail.hpp"
#include "platform/devices.hpp"
#include "platform/egl.hpp"
#include "platform/glx.hpp"

namespace mural {

bool routes_use_devices(const ContextOptions& options) {
    return options.backend != Backend::glx || !options.device.empty();
}

std::vector<Route> headless_routes(const ContextOptions& options, std::span<const Device> devices) {
    const bool any_device = options.device.empty();
    std::vector<Route> routes;
    const auto add = [&](Route route) {
        if (options.backend == Backend::automatic || options.backend == route.backend)
            routes.push_back(std::move(route));
    };
    const auto add_devices = [&](bool hardware) {
        for (const Device& device : devices) {
            if (device.hardware != hardware) continue;
            add({Backend::egl, "device", fmt::format("EGL device {}", device.index), hardware && any_device,
                 [index = device.index](const NativeRequest& request) {
                     return egl::open_device(index, request);
                 }});
        }
    };

    add_devices(true);
    if (any_device) {
        // An X server may reach a GPU that EGL does not.
        if (options.backend == Backend::automatic && GpuNodes().any()) {
            add({Backend::glx, "pbuffer", "GLX on a GPU", true, glx::open});
        }
        add({Backend::egl, "surfaceless", "EGL surfaceless", false, egl::open_surfaceless});
    }
    add_devices(false);
    if (any_device) {
        add({Backend::egl, "pbuffer", "EGL default display", false, egl::open_default_display});
        add({Backend::glx, "pbuffer", "GLX", false, glx::open});
    }
    return routes;
}

std::vector<Device> native_devices() {
    return egl::devices();
}

std::unique_ptr<NativeContext> current_native_context() {
    if (auto context = egl::current()) return context;
    return glx::current();
}

}  // namespace mural
