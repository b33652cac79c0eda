#pragma once

#include <mural/geometry.hpp>
#include <mural/surface_format.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace mural {

class Context;
class ContextState;
class ContextSwitch;

enum class Backend { automatic, egl, glx, wgl };

enum class Api {
    core,           ///< Desktop OpenGL 3.3 or later, without the fixed functions.
    compatibility,  ///< Desktop OpenGL 2.1 or later, with them.
    es,             ///< OpenGL ES 3.0 or later.
};

std::string_view name_of(Backend backend);
std::string_view name_of(Api api);

/// What mural uses where the driver has it.
struct Features {
    bool framebuffers = true;
    bool multisampling = true;
    bool pixel_buffers = true;
    bool fences = true;
};

struct ContextOptions {
    Backend backend = Backend::automatic;
    Api api = Api::core;
    /// The lowest version that will do, such as 45 for 4.5. With 0 it is the lowest of `api`.
    int version = 0;
    /// A selector as for `match_devices`. If empty, a GPU is preferred to a software renderer.
    std::string device{};
    bool hardware_only = false;
    /// The default framebuffer, which is a pbuffer.
    Size surface{1, 1};
    SurfaceRequest format{};
    /// Share textures, buffers and programs with this context, whose back end, device and API then apply.
    const Context* share = nullptr;
    /// Turn this off for a context that another thread will use.
    bool make_current = true;
    /// Turn one off to keep mural away from it, as on a driver where it is broken.
    Features features{};
};

struct ContextInfo {
    Backend backend = Backend::automatic;
    /// How the back end reached the driver: "device", "surfaceless", "pbuffer", "window" or "adopted".
    std::string platform{};
    Api api = Api::core;
    int version = 0;  ///< Such as 45 for 4.5.
    std::string vendor{};
    std::string renderer{};
    std::string version_text{};
    bool hardware = false;
    /// With a software renderer: why a GPU that this machine has cannot be used. Otherwise empty.
    std::string gpu_problem{};
    /// Of the default framebuffer. All zero for an adopted context.
    SurfaceFormat format{};
    Features features{};
    int max_texture_size = 0;
    int max_target_size = 0;
    Size max_viewport{};
    int max_samples = 0;
    int max_color_attachments = 1;
};

/// An OpenGL context. It is current on at most one thread at a time. Objects made with it throw
/// `stale_object` once it is destroyed, and can still be destroyed themselves.
class Context {
public:
    /// A context that needs no window. Throws `no_driver` with each back end's reason, `no_device`,
    /// and `no_surface_format`.
    static Context headless(const ContextOptions& options = {});

    /// The host's context that is current on this thread. It stays the host's: destroy this object,
    /// and before that the objects made with it, while the host's context lives. Give `shares_with`
    /// if the host made the two share objects. Throws `wrong_context` if none is current.
    static Context adopt_current(const Context* shares_with = nullptr);

    Context(Context&& other) noexcept = default;
    Context& operator=(Context&& other) noexcept;
    ~Context();

    [[nodiscard]] const ContextInfo& info() const;
    [[nodiscard]] bool has_extension(std::string_view name) const;
    /// For the program's own GL loader. Drivers answer for names that they do not implement too.
    [[nodiscard]] void* proc_address(const char* name) const;

    [[nodiscard]] bool is_current() const;
    /// Throws `wrong_thread` while the context is current on another thread.
    void make_current();
    /// Leaves this thread without a context, so that another can take this one. Does nothing
    /// unless it is current here.
    void release();

    /// For mural's own use: the context's insides, and a second handle that does not own it.
    [[nodiscard]] const std::shared_ptr<ContextState>& state() const;
    [[nodiscard]] Context alias() const;

    explicit Context(std::shared_ptr<ContextState> state, bool owner = true);

private:
    std::shared_ptr<ContextState> state_;
    bool owner_;
};

/// Makes a context current until the end of the scope, and then the one that was before, whoever made it.
class ScopedCurrent {
public:
    /// Throws as `Context::make_current` does.
    explicit ScopedCurrent(Context& context);
    ~ScopedCurrent();
    ScopedCurrent(const ScopedCurrent&) = delete;
    ScopedCurrent& operator=(const ScopedCurrent&) = delete;

private:
    std::unique_ptr<ContextSwitch> switch_;
};

}  // namespace mural
