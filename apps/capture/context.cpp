#include "context.hpp"

#include "driver.hpp"

#include <EGL/egl.h>
#include <GL/glx.h>

#include <utility>

namespace capture {
namespace {

struct Registry {
    /// An entry stays until the driver gives its handle to a new context.
    std::map<void*, Context> contexts;
    std::map<std::uintptr_t, std::uintptr_t> native_windows;
    std::mutex mutex;
};

/// Never destroyed, as programs draw from their exit handlers too.
Registry& registry() {
    static auto* const registry = new Registry;
    return *registry;
}

}  // namespace

constinit thread_local Context* current_context = nullptr;

std::mutex& shared_state() {
    return registry().mutex;
}

void with_group(const std::function<void(Group&)>& work) {
    if (current_context == nullptr) return;
    const std::lock_guard lock(shared_state());
    work(*current_context->group);
}

void context_created(void* handle, void* shares_with) {
    if (handle == nullptr) return;
    const std::lock_guard lock(shared_state());
    Context& context = registry().contexts[handle] = {};
    if (shares_with != nullptr) context.group = registry().contexts[shares_with].group;
}

void context_made_current(bool egl, void* display, std::uintptr_t surface, void* handle) {
    if (handle == nullptr) {
        // Releasing one window system's context leaves the other's alone.
        if (current_context != nullptr && current_context->egl == egl) current_context = nullptr;
        return;
    }
    const std::lock_guard lock(shared_state());
    current_context = &registry().contexts[handle];
    current_context->egl = egl;
    current_context->display = display;
    current_context->surface = surface;
    clear_litter();
}

void surface_created(std::uintptr_t surface, std::uintptr_t native_window) {
    const std::lock_guard lock(shared_state());
    registry().native_windows[surface] = native_window;
}

std::uintptr_t native_window() {
    const auto found = registry().native_windows.find(current_context->surface);
    if (found != registry().native_windows.end()) return found->second;
    // GLX also draws straight to X windows.
    return current_context->egl ? 0 : current_context->surface;
}

void clear_litter() {
    for (const auto& destroy : std::exchange(current_context->group->litter, {})) destroy();
}

Size surface_size() {
    const Context& context = *current_context;
    if (context.surface == 0) return {};
    const auto length = [&](EGLint egl_name, int glx_name) {
        if (context.egl) {
            static const auto query =
                reinterpret_cast<PFNEGLQUERYSURFACEPROC>(next_function("eglQuerySurface"));
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer to begin with.
            return ask(query, context.display, reinterpret_cast<EGLSurface>(context.surface), egl_name);
        }
        static const auto query =
            reinterpret_cast<PFNGLXQUERYDRAWABLEPROC>(next_function("glXQueryDrawable"));
        unsigned value = 0;
        query(static_cast<Display*>(context.display), context.surface, glx_name, &value);
        return static_cast<int>(value);
    };
    return {length(EGL_WIDTH, GLX_WIDTH), length(EGL_HEIGHT, GLX_HEIGHT)};
}

Owned::~Owned() {
    const std::shared_ptr<Group> group = group_.lock();
    if (!group) return;
    if (current_context != nullptr && current_context->group == group) {
        delete_(name_);
    } else {
        group->litter.emplace_back([destroy = delete_, name = name_] { destroy(name); });
    }
}

void Owned::swap(Owned& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(delete_, other.delete_);
    group_.swap(other.group_);
}

}  // namespace capture
