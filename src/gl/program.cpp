#include "gl/program.hpp"

#include "core/fail.hpp"
#include "embedded/screen_glsl.hpp"
#include "embedded/srgb_glsl.hpp"

namespace mural {
namespace {

std::string_view version_lines(const Gl& gl) {
    if (gl.is_es())
        return "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";
    return gl.is_modern() ? "#version 330\n" : "#version 120\n";
}

std::string log_of(GLuint object, decltype(Gl::GetShaderInfoLog) get_log) {
    std::array<char, 4096> log{};
    get_log(object, log.size(), nullptr, log.data());
    return log.data();
}

}  // namespace

Program::Program(ContextState& context, std::initializer_list<std::string_view> parts, bool has_geometry)
    : gl_(&context.gl()), object_(context, ObjectKind::program) {
    std::string logs;
    for (const auto& [stage, macro] : {std::pair{GL_VERTEX_SHADER, "VERTEX"},
                                       {GL_GEOMETRY_SHADER, "GEOMETRY"},
                                       {GL_FRAGMENT_SHADER, "FRAGMENT"}}) {
        if (stage == GL_GEOMETRY_SHADER && !has_geometry) continue;
        const std::string source = fmt::format("{}#define {}\n{}\n{}", version_lines(*gl_), macro,
                                               embedded::srgb_glsl, fmt::join(parts, "\n"));
        const char* text = source.c_str();
        const GLuint shader = gl_->CreateShader(stage);
        gl_->ShaderSource(shader, 1, &text, nullptr);
        gl_->CompileShader(shader);
        logs += log_of(shader, gl_->GetShaderInfoLog);
        gl_->AttachShader(name(), shader);
        gl_->DeleteShader(shader);
    }
    gl_->LinkProgram(name());
    GLint linked = GL_FALSE;
    gl_->GetProgramiv(name(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        fail(ErrorCode::gl_error, "the driver rejected one of mural's shaders:\n{}{}", logs,
             log_of(name(), gl_->GetProgramInfoLog));
    }
}

GLint Program::location(const char* uniform) const {
    const auto [entry, is_new] = locations_.try_emplace(uniform);
    if (is_new) entry->second = gl_->GetUniformLocation(name(), uniform);
    return entry->second;
}

void Program::set(const char* uniform, int value) const {
    gl_->Uniform1i(location(uniform), value);
}

void Program::set(const char* uniform, std::span<const float> values) const {
    const GLint at = location(uniform);
    switch (values.size()) {
        case 1: return gl_->Uniform1fv(at, 1, values.data());
        case 2: return gl_->Uniform2fv(at, 1, values.data());
        case 3: return gl_->Uniform3fv(at, 1, values.data());
        case 4: return gl_->Uniform4fv(at, 1, values.data());
        case 9: return gl_->UniformMatrix3fv(at, 1, GL_FALSE, values.data());
        default: return gl_->UniformMatrix4fv(at, 1, GL_FALSE, values.data());
    }
}

ScreenProgram::ScreenProgram(ContextState& context, std::string_view fragment_shader)
    : Program(context, {embedded::screen_glsl, "#ifdef FRAGMENT", fragment_shader, "#endif"}) {
    if (context.gl().is_modern()) no_vertices_ = GlObject(context, ObjectKind::vertex_array);
}

void ScreenProgram::draw(ContextState& context) const {
    const Gl& gl = context.gl();
    if (!no_vertices_) return gl.Rectf(-1, -1, 1, 1);
    StateGuard guard(gl);
    guard.bind_vertex_array(no_vertices_.name());
    gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace mural
