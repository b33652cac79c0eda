#pragma once

#include "take.hpp"

/// What makes repeated drawing leave no trace.
namespace capture {

/// Until `scope` ends, nothing reaches the program's errors, debug messages, queries or transform feedback.
void hide_from_program(Scope& scope);

/// Points the buffers and images that shaders write at copies, until `scope` ends.
class Sandbox {
public:
    Sandbox(Scope& scope, const std::vector<Program*>& programs);

    /// Makes the copies as the originals are.
    void reset() const;

private:
    void copy_buffer(Scope& scope, GLenum target, GLuint index);
    void copy_image(Scope& scope, GLuint unit);

    std::vector<std::function<void()>> resets_;
};

/// The program's own error, if one was taken out of the way.
GLenum take_held_error();

void query_begun(GLenum target, GLuint index, GLuint query);
void query_ended(GLenum target, GLuint index);
/// What must be added to a query's result, as it was interrupted.
HeldCount held_count(GLuint query);

}  // namespace capture
