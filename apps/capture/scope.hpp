#pragma once

#include "gl.hpp"

#include <functional>
#include <vector>

namespace capture {

/// Changes the current context's state, and undoes each change at its end, the last one first.
class Scope {
public:
    Scope() = default;
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

    void at_end(std::function<void()> undo) { undo_.push_back(std::move(undo)); }

    void enable(GLenum capability, bool on = true);
    void disable(std::initializer_list<GLenum> capabilities);
    void bind_framebuffer(GLenum target, GLuint name);
    /// A new one, which is bound.
    void create_framebuffer(GLenum target);
    void select_unit(int unit);
    void bind_texture(GLenum target, GLuint name);
    void bind_buffer(GLenum target, GLenum binding, GLuint name);
    void use_program(GLuint name);
    void read_from(GLenum buffer);
    void scissor(Rect box);

    /// So that every fragment reaches the first colour buffer as it is.
    void write_plainly();
    /// So that blits copy all that they are told to, unconverted.
    void copy_plainly();
    /// So that pixels go to and from the host's memory unchanged, in rows with no padding.
    void transfer_plainly();

private:
    std::vector<std::function<void()>> undo_;
};

/// The texture that the active unit has for this target.
GLuint bound_texture(GLenum target);

}  // namespace capture
