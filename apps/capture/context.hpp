#pragma once

#include "gl.hpp"

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace capture {

struct ShaderText {
    GLenum stage;
    std::string source;
};

/// What is known of the objects that some contexts share. OpenGL cannot be asked for it later.
struct Group {
    /// Textures that have been drawn into, and those that shaders could store to.
    std::set<GLuint> targets;
    std::set<GLuint> stores;
    /// Programs often delete their shaders once they are linked.
    std::map<GLuint, std::vector<ShaderText>> sources;
    std::set<GLuint> bitmap_lists;
    /// Deletes objects that were given up while none of these contexts was current.
    std::vector<std::function<void()>> litter;
};

/// What a query had counted when it was interrupted.
struct HeldCount {
    std::uint64_t count = 0;
    bool is_yes_or_no = false;
};

struct Recording;

struct Context {
    bool egl = false;
    std::shared_ptr<Group> group = std::make_shared<Group>();
    std::unique_ptr<Gl> functions;
    void* display = nullptr;
    std::uintptr_t surface = 0;

    bool swaps = false;
    /// As of the last drawing in the window that twins got.
    bool draws_to_front = false;
    /// Since its last frame, it has drawn; and has drawn something that no twin got.
    bool has_drawn = false;
    bool missed_drawing = false;
    bool has_passed_probe = false;
    bool uses_viewport_array = false;

    /// The display list that is being compiled, and whether it is run at its end.
    GLuint open_list = 0;
    bool runs_open_list = false;
    /// Whether that list stands in for `glBegin` to `glEnd`.
    bool list_is_scratch = false;
    /// Set, and owned by recording.cpp, while that list is a recording of the frame.
    Recording* recording = nullptr;

    /// The program's own error, which was taken out of the way.
    GLenum held_error = GL_NO_ERROR;
    /// By target and index.
    std::map<std::pair<GLenum, GLuint>, GLuint> active_queries;
    std::map<GLuint, HeldCount> held_counts;
    bool skips_condition = false;
};

extern constinit thread_local Context* current_context;

/// Guards the groups and the take. A context's other members belong to the thread that it is current on.
std::mutex& shared_state();

/// Runs `work` on the current context's group, if there is one.
void with_group(const std::function<void(Group&)>& work);

void context_created(void* handle, void* shares_with);
void context_made_current(bool egl, void* display, std::uintptr_t surface, void* handle);
void surface_created(std::uintptr_t surface, std::uintptr_t native_window);

// Each needs `shared_state()`, and a current context.
/// The window system's number for the surface.
std::uintptr_t native_window();
void clear_litter();

/// Of the surface that the current context draws to.
Size surface_size();

/// Owns an object of the current group, and may be destroyed when another context is current or none.
/// It needs `shared_state()`.
class Owned {
public:
    using Delete = void (*)(GLuint name);

    Owned() = default;
    Owned(GLuint name, Delete destroy) : name_(name), delete_(destroy), group_(current_context->group) {}
    Owned(Owned&& other) noexcept { swap(other); }
    Owned& operator=(Owned other) noexcept {
        swap(other);
        return *this;
    }
    ~Owned();

    [[nodiscard]] GLuint name() const { return name_; }

private:
    void swap(Owned& other) noexcept;

    GLuint name_ = 0;
    Delete delete_ = nullptr;
    std::weak_ptr<Group> group_;
};

}  // namespace capture
