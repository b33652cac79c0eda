#include "core/fail.hpp"
#include "platform/wgl.hpp"

namespace mural {

bool routes_use_devices(const ContextOptions& /*options*/) {
    return false;
}

std::vector<Route> headless_routes(const ContextOptions& options, std::span<const Device> /*devices*/) {
    if (!options.device.empty()) {
        fail(ErrorCode::unsupported,
             "WGL cannot choose a device: give this program a GPU in Windows' graphics settings");
    }
    if (options.backend != Backend::automatic && options.backend != Backend::wgl) return {};
    return {{Backend::wgl, "pbuffer", "WGL", false, wgl::open}};
}

std::vector<Device> native_devices() {
    return {};
}

std::unique_ptr<NativeContext> current_native_context() {
    return wgl::current();
}

}  // namespace mural
