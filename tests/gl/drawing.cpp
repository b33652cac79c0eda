#include "drawing.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace mural::test {
namespace {

constexpr const char* vertex_shader = R"(
#if __VERSION__ < 130
#define IN attribute
#define OUT varying
#else
#define IN in
#define OUT out
#endif
IN vec3 position;
IN vec4 color;
OUT vec4 tint;
uniform mat4 matrix;
void main() {
    tint = color;
    gl_Position = matrix * vec4(position, 1.0);
})";

constexpr const char* fragment_start = R"(
#if __VERSION__ < 130
varying vec4 tint;
#define result gl_FragData[0]
#define texture texture2D
#else
in vec4 tint;
layout(location = 0) out vec4 result;
#endif
uniform vec4 values;
)";

void attach(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    std::array<char, 1024> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) throw std::runtime_error(log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

Rgba bytes_of(Color color) {
    const auto byte = [](float value) { return static_cast<int>(std::lround(255 * value)); };
    return {byte(color.r), byte(color.g), byte(color.b), byte(color.a)};
}

testing::AssertionResult near(Rgba actual, Rgba expected, int levels) {
    const auto close = [levels](int one, int other) { return std::abs(one - other) <= levels; };
    if (std::equal(actual.begin(), actual.end(), expected.begin(), close)) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << testing::PrintToString(actual) << " is not near " << testing::PrintToString(expected);
}

Vertices rectangle(float left, float bottom, float right, float top, float z, Color color) {
    return {{left, bottom, z, color}, {right, bottom, z, color}, {right, top, z, color},
            {left, bottom, z, color}, {right, top, z, color},    {left, top, z, color}};
}

Shader::Shader(const Context& context, const std::string& fragment)
    : program_(glCreateProgram()), has_vertex_arrays_(context.info().version >= 30) {
    const std::string version = context.info().api == Api::es
                                    ? "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                                : context.info().version >= 33 ? "#version 330\n"
                                                               : "#version 120\n";
    attach(program_, GL_VERTEX_SHADER, version + vertex_shader);
    attach(program_, GL_FRAGMENT_SHADER, version + fragment_start + fragment);
    glBindAttribLocation(program_, 0, "position");
    glBindAttribLocation(program_, 1, "color");
    glLinkProgram(program_);
}

void Shader::set_values(std::array<float, 4> values) const {
    glUseProgram(program_);
    glUniform4fv(glGetUniformLocation(program_, "values"), 1, values.data());
}

void Shader::draw(const Vertices& vertices, const Matrix& matrix, GLenum mode) const {
    GLuint array = 0;
    if (has_vertex_arrays_) {
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(vertices) * GLsizeiptr{sizeof(Vertex)}, vertices.data(),
                 GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* color_offset = reinterpret_cast<const void*>(offsetof(Vertex, color));
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), color_offset);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);

    glUseProgram(program_);
    glUniformMatrix4fv(glGetUniformLocation(program_, "matrix"), 1, GL_FALSE, matrix.data());
    glDrawArrays(mode, 0, static_cast<GLsizei>(vertices.size()));

    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
    glDeleteBuffers(1, &buffer);
    if (has_vertex_arrays_) glDeleteVertexArrays(1, &array);
}

void Shader::cover(const Tile& tile) const {
    const auto [x, y] = tile.frag_coord_offset();
    set_values({x, y, static_cast<float>(tile.image_size.width), static_cast<float>(tile.image_size.height)});
    draw(rectangle(-1, -1, 1, 1));
}

Confetti::Confetti(const Context& context) : shader_(context) {
    std::minstd_rand random(7);
    const auto unit = [&] { return static_cast<float>(random() % 10'007) / 10'007; };
    for (int i = 0; i < 40; ++i) {
        const Vertex centre{4 * unit() - 2, 3 * unit() - 1.5F, -4 - unit()};
        for (int corner = 0; corner < 3; ++corner) {
            triangles_.push_back({centre.x + unit() - 0.5F,
                                  centre.y + unit() - 0.5F,
                                  centre.z + unit() - 0.5F,
                                  {unit(), unit(), unit()}});
        }
    }
}

void Confetti::operator()(const Tile& tile) const {
    const MatrixD exact = tile.crop(Frustum::perspective(40, 4.0 / 3, 1, 10).perspective_matrix());
    Matrix matrix;
    std::ranges::copy(exact, matrix.begin());
    clear({0.1F, 0.2F, 0.3F});
    glEnable(GL_DEPTH_TEST);
    shader_.draw(triangles_, matrix);
    glDisable(GL_DEPTH_TEST);
}

void clear(Color color) {
    glClearColor(color.r, color.g, color.b, color.a);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void fill(Rect rect, Color color) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(rect.x, rect.y, rect.width, rect.height);
    glClearColor(color.r, color.g, color.b, color.a);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

Rgba gl_pixel(int x, int y) {
    std::array<std::uint8_t, 4> pixel{};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

Rgba texel(Texture& texture, int x, int y, int level) {
    return pixel_at(texture.lock(LockMode::read_only, {x, y, 1, 1}, level).view(), 0, 0);
}

void flood(Texture& texture, Color color, int level) {
    const Rgba bytes = bytes_of(color);
    const TextureLock lock = texture.lock(LockMode::write_discard, {}, level);
    const MutableImageView pixels = lock.view();
    for (int y = 0; y < pixels.size.height; ++y) {
        for (int x = 0; x < pixels.size.width; ++x) std::ranges::copy(bytes, pixels.pixel(x, y));
    }
}

Image render(const Context& context, const RenderOptions& options, DrawTile draw) {
    MemorySink sink(output_size(options),
                    {.alpha = options.alpha == Alpha::none ? Alpha::none : Alpha::straight});
    render_image(context, sink, options, std::move(draw));
    return std::move(sink).image();
}

}  // namespace mural::test
