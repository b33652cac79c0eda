#include "graphics.hpp"

#include <bit>
#include <stdexcept>
#include <vector>

namespace example {
namespace {

template <typename T>
void upload(GLenum target, std::span<const T> data) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), GL_STATIC_DRAW);
}

}  // namespace

const char* const world_vertices = R"(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 direction;
    uniform mat4 projection, view, model;
    out vec3 place, normal;
    void main() {
        place = (model * vec4(position, 1)).xyz;
        normal = mat3(model) * direction;
        gl_Position = projection * (view * vec4(place, 1));
    })";

mural::Matrix to_array(const glm::mat4& matrix) {
    return std::bit_cast<mural::Matrix>(matrix);
}

glm::mat4 to_glm(const mural::Matrix& matrix) {
    return std::bit_cast<glm::mat4>(matrix);
}

void clear(glm::vec3 color) {
    glClearColor(color.r, color.g, color.b, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

Shader::Shader(const std::string& vertex, const std::string& fragment) : program_(glCreateProgram()) {
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, &vertex}, {GL_FRAGMENT_SHADER, &fragment}}) {
        const std::array lines{"#version 330\n", source->c_str()};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, lines.size(), lines.data(), nullptr);
        glCompileShader(shader);
        GLint compiled = GL_FALSE;
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (compiled == GL_FALSE) {
            std::array<char, 1024> log{};
            glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
            throw std::runtime_error(log.data());
        }
        glAttachShader(program_, shader);
    }
    glLinkProgram(program_);
}

GLint Shader::use(const char* uniform) const {
    glUseProgram(program_);
    return glGetUniformLocation(program_, uniform);
}

void Shader::set(const char* uniform, int value) const {
    glUniform1i(use(uniform), value);
}

void Shader::set(const char* uniform, float value) const {
    glUniform1f(use(uniform), value);
}

void Shader::set(const char* uniform, glm::vec2 value) const {
    glUniform2f(use(uniform), value.x, value.y);
}

void Shader::set(const char* uniform, glm::vec3 value) const {
    glUniform3f(use(uniform), value.x, value.y, value.z);
}

void Shader::set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(use(uniform), 1, GL_FALSE, to_array(value).data());
}

Mesh::Mesh(Vectors positions, Vectors normals, std::span<const std::uint32_t> indices)
    : count_(static_cast<GLsizei>(indices.size())) {
    glGenVertexArrays(1, &vertex_array_);
    glBindVertexArray(vertex_array_);
    for (const GLuint location : {0, 1}) {
        upload(GL_ARRAY_BUFFER, location == 0 ? positions : normals);
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location);
    }
    upload(GL_ELEMENT_ARRAY_BUFFER, indices);
}

Mesh Mesh::cube() {
    std::vector<std::array<float, 3>> positions(24);
    std::vector<std::array<float, 3>> normals(24);
    std::vector<std::uint32_t> indices;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const float side = face % 2 == 0 ? 1 : -1;
        for (int corner = 0; corner < 4; ++corner) {
            std::array<float, 3>& position = positions[4 * face + corner];
            position[axis] = normals[4 * face + corner][axis] = side;
            position[(axis + 1) % 3] = corner % 2 == 0 ? -side : side;
            position[(axis + 2) % 3] = corner < 2 ? -1 : 1;
        }
        for (const int corner : {0, 1, 3, 0, 3, 2}) indices.push_back(4 * face + corner);
    }
    return {positions, normals, indices};
}

Mesh Mesh::square() {
    const std::vector<std::array<float, 3>> positions{{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}};
    const std::vector<std::array<float, 3>> normals(4, {0, 0, 1});
    return {positions, normals, std::array<std::uint32_t, 6>{0, 1, 3, 0, 3, 2}};
}

void Mesh::draw() const {
    glBindVertexArray(vertex_array_);
    glDrawElements(GL_TRIANGLES, count_, GL_UNSIGNED_INT, nullptr);
}

}  // namespace example
