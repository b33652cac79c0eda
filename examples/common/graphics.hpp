#pragma once

// The plain OpenGL 3.3 that the examples stand on. It knows nothing of tiles. Its objects are left to
// go with their context.

#include <mural/geometry.hpp>

#ifdef _WIN32
#include <windows_gl.hpp>
#endif
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/mat4x4.hpp>

#include <span>
#include <string>

namespace example {

mural::Matrix to_array(const glm::mat4& matrix);
glm::mat4 to_glm(const mural::Matrix& matrix);

/// Colour and depth.
void clear(glm::vec3 color);

class Shader {
public:
    /// Both come without the version line.
    Shader(const std::string& vertex, const std::string& fragment);

    /// Each also puts the program in use.
    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, glm::vec2 value) const;
    void set(const char* uniform, glm::vec3 value) const;
    void set(const char* uniform, const glm::mat4& value) const;

private:
    [[nodiscard]] GLint use(const char* uniform) const;

    GLuint program_;
};

/// Triangles, with positions at location 0 and normals at location 1.
class Mesh {
public:
    using Vectors = std::span<const std::array<float, 3>>;

    Mesh(Vectors positions, Vectors normals, std::span<const std::uint32_t> indices);
    /// Both reach from -1 to 1. The square lies at z = 0.
    static Mesh cube();
    static Mesh square();

    void draw() const;

private:
    GLuint vertex_array_ = 0;
    GLsizei count_;
};

/// A vertex shader that takes `projection`, `view` and `model`, and gives `place` and `normal` in the world.
extern const char* const world_vertices;

}  // namespace example
