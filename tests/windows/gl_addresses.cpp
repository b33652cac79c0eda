// windows_gl.hpp looks a function up where it is called. The tests also take the addresses of these.

#include <windows_gl.hpp>

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define DEFINE_GENERATOR(name)                           \
    void APIENTRY(name)(GLsizei count, GLuint * names) { \
        name(count, names);                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_GENERATOR(glGenBuffers)
DEFINE_GENERATOR(glGenFramebuffers)
DEFINE_GENERATOR(glGenRenderbuffers)
DEFINE_GENERATOR(glGenSamplers)
DEFINE_GENERATOR(glGenVertexArrays)
