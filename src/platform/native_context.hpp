#pragma once

#include <mural/context.hpp>
#include <mural/device.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace mural {

struct NativeRequest {
    Api api = Api::core;
    int version = 33;
    Size surface{1, 1};
    SurfaceRequest format{};
    /// Let the surface be bound as a texture, if the back end can.
    bool bindable = false;
    /// Give a bindable surface room for mipmaps. Only WGL does.
    bool mipmaps = false;
};

/// A context and its surface in one window system. It either owns them or borrows the host's.
class NativeContext {
public:
    NativeContext() = default;
    virtual ~NativeContext() = default;
    NativeContext(const NativeContext&) = delete;
    NativeContext& operator=(const NativeContext&) = delete;

    [[nodiscard]] virtual Backend backend() const = 0;
    [[nodiscard]] virtual SurfaceFormat format() const = 0;
    /// Of the window or pbuffer that this thread draws to now.
    [[nodiscard]] virtual Size current_surface_size() const = 0;
    [[nodiscard]] virtual void* proc_address(const char* name) const = 0;

    [[nodiscard]] virtual bool is_current() const = 0;
    /// No context of another back end may be current on this thread.
    [[nodiscard]] virtual bool make_current() = 0;
    virtual void release() = 0;

    /// A new context on the same device that shares objects with this one.
    [[nodiscard]] virtual std::unique_ptr<NativeContext> create_shared(
        const NativeRequest& request) const = 0;

    /// Makes the surface the image of the 2D texture that the current context has bound.
    [[nodiscard]] virtual bool bind_surface_as_texture() { return false; }
    virtual void release_surface_from_texture() {}
};

/// One way to get a context. `open` throws with the reason if it does not work.
struct Route {
    Backend backend;
    std::string platform;
    /// For messages.
    std::string name;
    /// It is tried early because it should reach a GPU, so a software renderer counts as failure.
    bool expects_gpu;
    std::function<std::unique_ptr<NativeContext>(const NativeRequest&)> open;
};

/// Whether the routes for `options` depend on the list of devices.
bool routes_use_devices(const ContextOptions& options);

/// The routes that `options` allow, best first. `devices` are those to try, also best first.
std::vector<Route> headless_routes(const ContextOptions& options, std::span<const Device> devices);

/// The devices as the window system describes them, without opening any.
std::vector<Device> native_devices();

/// Borrows whatever is current on this thread, in any back end. Null if nothing is.
std::unique_ptr<NativeContext> current_native_context();

/// As `choose_surface_format`, but throws `no_surface_format`.
std::size_t require_surface_format(std::span<const SurfaceFormat> available, const SurfaceRequest& request);

/// Throws `too_large`. An empty `largest` is no limit.
void check_pbuffer_size(Size size, Size largest);

}  // namespace mural
