// Finding a driver: Context::headless and list_devices.

#include <mural/context.hpp>
#include <mural/device.hpp>

#include "core/fail.hpp"
#include "gl/context_state.hpp"
#include "platform/devices.hpp"

namespace mural {
namespace {

std::string uuid_of_current(const Context& context) {
    constexpr GLenum device_uuid = 0x9597;  // Of GL_EXT_memory_object.
    if (!context.has_extension("GL_EXT_memory_object")) return "";
    Uuid uuid{};
    using Query = void(APIENTRY*)(GLenum, GLuint, GLubyte*);
    reinterpret_cast<Query>(context.proc_address("glGetUnsignedBytei_vEXT"))(device_uuid, 0, uuid.data());
    return uuid == Uuid{} ? "" : uuid_text(uuid);
}

std::vector<Device> devices_for(const std::string& selector) {
    std::vector<Device> found = match_devices(native_devices(), selector);
    if (!found.empty() || selector.empty()) return found;

    // Some drivers tell a name or a UUID only to a context.
    const std::vector<Device> opened = list_devices();
    found = match_devices(opened, selector);
    if (!found.empty()) return found;
    std::string known;
    for (const Device& device : opened) known += fmt::format("\n  {}: {}", device.index, device.name);
    fail(ErrorCode::no_device, "no device matches '{}'. {}{}", selector,
         opened.empty() ? "EGL lists none." : "The devices are:", known);
}

/// Collects why each route failed.
class Failures {
public:
    void add(const Route& route, ErrorCode code, std::string_view reason) {
        lines_ += fmt::format("\n  {}: {}", route.name, reason);
        // A driver that works but lacks what was asked for says more than one that is absent.
        if (code != ErrorCode::no_driver) code_ = code;
    }

    [[noreturn]] void raise(const ContextOptions& options, const std::string& gpu_problem) const {
        if (lines_.empty()) {
            fail(ErrorCode::unsupported, "{} {}", name_of(options.backend),
                 options.device.empty() ? "is not available on this system"
                                        : "cannot choose a device: use EGL");
        }
        fail(code_, "no back end gave {}{} context:{}{}", options.hardware_only ? "a hardware " : "an ",
             name_of(options.api), lines_, gpu_problem.empty() ? "" : "\n  Also, " + gpu_problem);
    }

private:
    std::string lines_;
    ErrorCode code_ = ErrorCode::no_driver;
};

}  // namespace

NativeRequest request_for(const ContextOptions& options, Api api) {
    if (options.surface.empty())
        fail(ErrorCode::invalid_argument, "a surface of {} is empty", options.surface);
    if (options.version != 0 && (options.version < 10 || options.version > 99)) {
        fail(ErrorCode::invalid_argument, "{} is no OpenGL version: write 45 for 4.5", options.version);
    }
    const int lowest = api == Api::core ? 33 : api == Api::es ? 30 : 21;
    return {api, std::max(options.version, lowest), options.surface, options.format};
}

Context Context::headless(const ContextOptions& options) {
    const auto wrap = [&](std::unique_ptr<NativeContext> native, std::string platform,
                          const ContextState* neighbour) {
        return Context(std::make_shared<ContextState>(std::move(native), ContextState::Role::headless,
                                                      std::move(platform), options.features, neighbour));
    };
    const auto ready = [&](Context context) {
        if (options.make_current) context.make_current();
        return context;
    };
    if (options.share != nullptr) {
        const ContextState& neighbour = *options.share->state();
        const std::string platform =
            neighbour.role() == ContextState::Role::headless ? neighbour.info().platform : "pbuffer";
        return ready(wrap(neighbour.native().create_shared(request_for(options, neighbour.info().api)),
                          platform, &neighbour));
    }

    const NativeRequest request = request_for(options, options.api);
    const bool uses_devices = routes_use_devices(options);
    const std::vector<Device> devices = uses_devices ? devices_for(options.device) : std::vector<Device>();
    const auto gpu_problem = [&] {
        return options.device.empty() && uses_devices ? GpuNodes().problem(native_devices()) : "";
    };
    Failures failures;
    for (const Route& route : headless_routes(options, devices)) {
        try {
            Context context = wrap(route.open(request), route.platform, nullptr);
            if (!context.info().hardware) {
                if (options.hardware_only || route.expects_gpu) {
                    fail(ErrorCode::no_device, "it has only the software renderer {}",
                         context.info().renderer);
                }
                context.state_->set_gpu_problem(gpu_problem());
            }
            return ready(std::move(context));
        } catch (const Error& error) {
            failures.add(route, error.code(), error.what());
        }
    }
    failures.raise(options, gpu_problem());
}

std::vector<Device> list_devices() {
    std::vector<Device> devices = native_devices();
    for (Device& device : devices) {
        for (const Api api : {Api::compatibility, Api::es}) {
            try {
                Context context = Context::headless(
                    {.api = api, .device = std::to_string(device.index), .make_current = false});
                const ScopedCurrent current(context);
                device.name = context.info().renderer;
                device.hardware = context.info().hardware;
                if (device.uuid.empty()) device.uuid = uuid_of_current(context);
                device.problem.clear();
                break;
            } catch (const Error& error) {
                if (device.problem.empty()) device.problem = error.what();
            }
        }
    }
    return devices;
}

}  // namespace mural
