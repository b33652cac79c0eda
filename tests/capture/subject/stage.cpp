#include "stage.hpp"

#include <cmath>
#include <cstring>
#include <vector>

namespace subject {

Options::Options(int argc, char** argv) {
    for (const std::string word : std::vector<const char*>(argv + 1, argv + argc))
        values_[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
}

std::string Options::text(const std::string& name, const std::string& usual) const {
    return values_.contains(name) ? values_.at(name) : usual;
}

int Options::number(const std::string& name, int usual) const {
    return std::stoi(text(name, std::to_string(usual)));
}

GLuint link(const std::map<GLenum, std::string>& shaders, const char* feedback) {
    const bool es =
        std::strstr(reinterpret_cast<const char*>(glGetString(GL_VERSION)), "OpenGL ES") != nullptr;
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] : shaders) {
        const std::array parts{es ? "#version 310 es\nprecision highp float;\n" : "#version 430\n",
                               source.c_str()};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, parts.size(), parts.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    // Not the places that a linker would choose.
    glBindAttribLocation(program, 0, "corner");
    glBindAttribLocation(program, 3, "color");
    if (feedback != nullptr) glTransformFeedbackVaryings(program, 1, &feedback, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);

    std::array<char, 4096> log{};
    GLint is_linked = GL_FALSE;
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked == GL_FALSE) throw std::runtime_error(log.data());
    std::vector<GLuint> attached(shaders.size());
    glGetAttachedShaders(program, static_cast<GLsizei>(attached.size()), nullptr, attached.data());
    for (const GLuint shader : attached) glDetachShader(program, shader);
    return program;
}

void clear(GLbitfield buffers) {
    glClearColor(0.2F, 0.2F, 0.4F, 1);
    glClear(buffers);
}

GLuint make_buffer(GLenum target, std::size_t bytes, const void* data) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes), data, GL_DYNAMIC_DRAW);
    return buffer;
}

GLuint make_texture(GLenum format, mural::Size size, int levels) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, size.width, size.height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
    return texture;
}

mural::Image read_frame(mural::Size size) {
    mural::Image image(size, {});
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.view().data);
    return image;
}

Star::Star(const std::string& fragment)
    : program(link({{GL_VERTEX_SHADER, R"(
                        in vec3 corner;
                        in vec3 color;
                        uniform mat2 turn;
                        out vec3 tint;
                        void main() {
                            tint = color;
                            gl_Position = vec4(turn * corner.xy + 0.23 * float(gl_InstanceID), corner.z, 1.0);
                        })"},
                    {GL_FRAGMENT_SHADER, "in vec3 tint; out vec4 result;" + fragment}},
                   "tint")) {
    std::vector<std::array<float, 3>> corners;
    std::vector<std::array<float, 3>> colors;
    for (int ray = 0; ray < vertices / 3; ++ray) {
        const auto at = [&](float angle, float radius, float depth) {
            return std::array{radius * std::cos(0.52F * ray + angle) + 0.1F,
                              radius * std::sin(0.52F * ray + angle), depth};
        };
        corners.insert(corners.end(),
                       {at(3, 0.3F, 0.05F * ray), at(-0.1F, 1.6F, -0.5F), at(0.1F, 1.6F, 0.9F)});
        colors.insert(colors.end(), 3, {ray % 2 * 0.8F + 0.2F, ray % 3 * 0.4F, ray % 5 * 0.2F});
    }
    glGenVertexArrays(1, &array_);
    glBindVertexArray(array_);
    for (const auto& [location, values] : {std::pair(0, corners), std::pair(3, colors)}) {
        make_buffer(GL_ARRAY_BUFFER, values.size() * sizeof values[0], values.data());
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location);
    }
}

void Star::prepare(int frame) const {
    const float cosine = std::cos(0.1F * frame);
    const float sine = std::sin(0.1F * frame);
    glUseProgram(program);
    glUniformMatrix2fv(glGetUniformLocation(program, "turn"), 1, GL_FALSE,
                       std::array{cosine, sine, -sine, cosine}.data());
    glBindVertexArray(array_);
    glEnable(GL_DEPTH_TEST);
}

void Star::draw(int frame) const {
    prepare(frame);
    glDrawArrays(GL_TRIANGLES, 0, vertices);
}

Sheet::Sheet(const std::string& color, bool tilted)
    : program_(link({{GL_VERTEX_SHADER, std::string("const mat2 tilt = mat2(") +
                                            (tilted ? "0.7, 0.3, -0.3, 0.7" : "1.0") + R"();
                         out vec2 place;
                         void main() {
                             place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
                             gl_Position = vec4(tilt * (2.0 * place - 1.0), 0.0, 1.0);
                         })"},
                     {GL_FRAGMENT_SHADER,
                      "in vec2 place; uniform sampler2D picture; out vec4 result;"
                      "uniform highp sampler2DMS samples;"
                      "void main() { result = " +
                          color + "; }"}})) {
    glGenVertexArrays(1, &array_);
}

void Sheet::draw(GLuint texture) const {
    glUseProgram(program_);
    glBindVertexArray(array_);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace subject
