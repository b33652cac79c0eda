#include "programs.hpp"

namespace capture {
namespace {

using Name = std::array<char, 1024>;

GLenum sampled_target(GLenum type) {
    switch (type) {
        case GL_SAMPLER_2D:
        case GL_SAMPLER_2D_SHADOW:
        case GL_INT_SAMPLER_2D:
        case GL_UNSIGNED_INT_SAMPLER_2D: return GL_TEXTURE_2D;
        case GL_SAMPLER_2D_RECT:
        case GL_SAMPLER_2D_RECT_SHADOW:
        case GL_INT_SAMPLER_2D_RECT:
        case GL_UNSIGNED_INT_SAMPLER_2D_RECT: return GL_TEXTURE_RECTANGLE;
        case GL_SAMPLER_2D_MULTISAMPLE:
        case GL_INT_SAMPLER_2D_MULTISAMPLE:
        case GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE: return GL_TEXTURE_2D_MULTISAMPLE;
        case GL_SAMPLER_2D_ARRAY:
        case GL_SAMPLER_2D_ARRAY_SHADOW: return GL_TEXTURE_2D_ARRAY;
        case GL_SAMPLER_CUBE:
        case GL_SAMPLER_CUBE_SHADOW: return GL_TEXTURE_CUBE_MAP;
        case GL_SAMPLER_CUBE_MAP_ARRAY: return GL_TEXTURE_CUBE_MAP_ARRAY;
        case GL_SAMPLER_1D: return GL_TEXTURE_1D;
        case GL_SAMPLER_3D: return GL_TEXTURE_3D;
        default: return GL_NONE;
    }
}

bool is_image(GLenum type) {
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

bool is_double(GLenum type) {
    return type == GL_DOUBLE || (type >= GL_DOUBLE_VEC2 && type <= GL_DOUBLE_VEC4) ||
           (type >= GL_DOUBLE_MAT2 && type <= GL_DOUBLE_MAT4x3);
}

/// Those outside blocks.
std::vector<Uniform> list_uniforms(GLuint program) {
    std::vector<Uniform> uniforms;
    for (int index = ask(gl().GetProgramiv, program, GL_ACTIVE_UNIFORMS); index-- > 0;) {
        Name buffer{};
        GLint count = 0;
        GLenum type = GL_NONE;
        gl().GetActiveUniform(program, index, buffer.size(), nullptr, &count, &type, buffer.data());
        std::string name = buffer.data();
        for (int element = 0; element < count; ++element) {
            if (element > 0) {
                if (name.ends_with(']')) name.erase(name.rfind('['));
                name.append("[").append(std::to_string(element)).append("]");
            }
            const GLint location = gl().GetUniformLocation(program, name.c_str());
            if (location >= 0) uniforms.push_back({name, type, location});
        }
    }
    return uniforms;
}

/// Calls `visit` with the index of each of a program's resources of one kind.
void for_each_resource(GLuint program, GLenum interface, const std::function<void(GLuint)>& visit) {
    if (!gl().has(feature::program_interface)) return;
    for (int index = ask(gl().GetProgramInterfaceiv, program, interface, GL_ACTIVE_RESOURCES); index-- > 0;)
        visit(index);
}

Name resource_name(GLuint program, GLenum interface, GLuint index) {
    Name name{};
    gl().GetProgramResourceName(program, interface, index, name.size(), nullptr, name.data());
    return name;
}

GLuint block_binding(GLuint program, GLenum interface, GLuint index) {
    const GLenum property = GL_BUFFER_BINDING;
    return ask(gl().GetProgramResourceiv, program, interface, index, 1, &property, 1, nullptr);
}

void copy_locations(GLuint from, GLuint to) {
    for (int index = ask(gl().GetProgramiv, from, GL_ACTIVE_ATTRIBUTES); index-- > 0;) {
        Name name{};
        GLint count = 0;
        GLenum type = GL_NONE;
        gl().GetActiveAttrib(from, index, name.size(), nullptr, &count, &type, name.data());
        const GLint location = gl().GetAttribLocation(from, name.data());
        if (location >= 0) gl().BindAttribLocation(to, location, name.data());
    }
    if (gl().es) return;
    for_each_resource(from, GL_PROGRAM_OUTPUT, [&](GLuint index) {
        const Name name = resource_name(from, GL_PROGRAM_OUTPUT, index);
        const GLint location = gl().GetFragDataLocation(from, name.data());
        if (location >= 0)
            gl().BindFragDataLocationIndexed(to, location, gl().GetFragDataIndex(from, name.data()),
                                             name.data());
    });
}

/// To the program in use.
void copy_uniform(GLuint from, const Uniform& uniform, GLint to) {
    const Gl& api = gl();
    const auto vector = [&]<typename Value>(void (*get)(GLuint, GLint, Value*), auto set) {
        std::array<Value, 16> values{};
        get(from, uniform.location, values.data());
        set(to, 1, values.data());
    };
    const auto matrix = [&](auto set) {
        vector(api.GetUniformfv,
               [&](GLint at, GLsizei count, GLfloat* values) { set(at, count, GL_FALSE, values); });
    };
    switch (uniform.type) {
        case GL_FLOAT: return vector(api.GetUniformfv, api.Uniform1fv);
        case GL_FLOAT_VEC2: return vector(api.GetUniformfv, api.Uniform2fv);
        case GL_FLOAT_VEC3: return vector(api.GetUniformfv, api.Uniform3fv);
        case GL_FLOAT_VEC4: return vector(api.GetUniformfv, api.Uniform4fv);
        case GL_BOOL_VEC2:
        case GL_INT_VEC2: return vector(api.GetUniformiv, api.Uniform2iv);
        case GL_BOOL_VEC3:
        case GL_INT_VEC3: return vector(api.GetUniformiv, api.Uniform3iv);
        case GL_BOOL_VEC4:
        case GL_INT_VEC4: return vector(api.GetUniformiv, api.Uniform4iv);
        case GL_UNSIGNED_INT: return vector(api.GetUniformuiv, api.Uniform1uiv);
        case GL_UNSIGNED_INT_VEC2: return vector(api.GetUniformuiv, api.Uniform2uiv);
        case GL_UNSIGNED_INT_VEC3: return vector(api.GetUniformuiv, api.Uniform3uiv);
        case GL_UNSIGNED_INT_VEC4: return vector(api.GetUniformuiv, api.Uniform4uiv);
        case GL_FLOAT_MAT2: return matrix(api.UniformMatrix2fv);
        case GL_FLOAT_MAT3: return matrix(api.UniformMatrix3fv);
        case GL_FLOAT_MAT4: return matrix(api.UniformMatrix4fv);
        case GL_FLOAT_MAT2x3: return matrix(api.UniformMatrix2x3fv);
        case GL_FLOAT_MAT2x4: return matrix(api.UniformMatrix2x4fv);
        case GL_FLOAT_MAT3x2: return matrix(api.UniformMatrix3x2fv);
        case GL_FLOAT_MAT3x4: return matrix(api.UniformMatrix3x4fv);
        case GL_FLOAT_MAT4x2: return matrix(api.UniformMatrix4x2fv);
        case GL_FLOAT_MAT4x3: return matrix(api.UniformMatrix4x3fv);
        default: return vector(api.GetUniformiv, api.Uniform1iv);  // Also samplers and images.
    }
}

}  // namespace

std::optional<PatchedProgram> PatchedProgram::create(GLuint original, const std::vector<ShaderText>& sources,
                                                     const std::vector<Uniform>& uniforms,
                                                     bool bias_textures) {
    std::vector<ShaderText> patched = sources;
    for (ShaderText& shader : patched) {
        if (shader.stage == GL_FRAGMENT_SHADER) shader.source = glsl::patch(shader.source, bias_textures);
    }
    PatchedProgram copy;
    copy.original_ = original;
    copy.program_ = build_program(patched, [&](GLuint name) { copy_locations(original, name); });
    if (copy.name() == 0) return std::nullopt;

    copy.twin_location_ = gl().GetUniformLocation(copy.name(), glsl::twin_uniform);
    for (const Uniform& uniform : uniforms) {
        if (is_double(uniform.type)) return std::nullopt;
        copy.uniforms_.emplace_back(uniform, gl().GetUniformLocation(copy.name(), uniform.name.c_str()));
    }
    return copy;
}

void PatchedProgram::catch_up() const {
    for (const auto& [uniform, location] : uniforms_) copy_uniform(original_, uniform, location);
    const auto copy_bindings = [&](GLenum interface, auto bind) {
        for_each_resource(original_, interface, [&](GLuint index) {
            const Name block = resource_name(original_, interface, index);
            bind(name(), gl().GetProgramResourceIndex(name(), interface, block.data()),
                 block_binding(original_, interface, index));
        });
    };
    copy_bindings(GL_UNIFORM_BLOCK, gl().UniformBlockBinding);
    if (!gl().es) copy_bindings(GL_SHADER_STORAGE_BLOCK, gl().ShaderStorageBlockBinding);
}

void PatchedProgram::set_twin(std::array<float, 2> offset, float bias) const {
    gl().Uniform4fv(twin_location_, 1, std::array{offset[0], offset[1], 0.0F, bias}.data());
}

Program::Program(GLuint program) : name(program), uniforms_(list_uniforms(program)) {
    const auto& known = current_context->group->sources;
    if (const auto found = known.find(name); found != known.end()) sources = found->second;
    glsl::Traits all;
    for (const ShaderText& shader : sources) {
        all.add(shader.source);
        if (shader.stage == GL_FRAGMENT_SHADER) fragment.add(shader.source);
    }
    writes_buffers = all.writes_buffers || sources.empty();
    fragment.has_subroutines = all.has_subroutines;
}

bool Program::needs_patch() const {
    return fragment.reads_position || (gl().es && fragment.samples);
}

const PatchedProgram* Program::patched() {
    if (!has_tried_patch_ && !fragment.has_subroutines) {
        // OpenGL ES has no other way to bias the level of detail. Not every kind of lookup takes a bias.
        if (gl().es) patched_ = PatchedProgram::create(name, sources, uniforms_, true);
        if (!patched_) patched_ = PatchedProgram::create(name, sources, uniforms_, false);
        has_tried_patch_ = true;
    }
    return patched_ ? &*patched_ : nullptr;
}

std::vector<std::pair<int, GLenum>> Program::texture_units() const {
    std::vector<std::pair<int, GLenum>> units;
    for (const Uniform& uniform : uniforms_) {
        if (const GLenum target = sampled_target(uniform.type); target != GL_NONE)
            units.emplace_back(ask(gl().GetUniformiv, name, uniform.location), target);
    }
    return units;
}

std::vector<int> Program::image_units() const {
    std::vector<int> units;
    for (const Uniform& uniform : uniforms_) {
        if (is_image(uniform.type)) units.push_back(ask(gl().GetUniformiv, name, uniform.location));
    }
    return units;
}

std::vector<GLuint> Program::bindings(GLenum interface) const {
    std::vector<GLuint> points;
    for_each_resource(name, interface,
                      [&](GLuint index) { points.push_back(block_binding(name, interface, index)); });
    return points;
}

std::vector<Program*> Programs::in_use() {
    std::vector<Program*> programs;
    const auto add = [&](GLuint name) {
        if (name == 0) return;
        Program* program = &known_.try_emplace({current_context->group.get(), name}, name).first->second;
        if (programs.empty() || programs.back() != program) programs.push_back(program);
    };
    add(gl().integer(GL_CURRENT_PROGRAM));
    const GLuint pipeline = gl().has(feature::pipelines) ? gl().integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
    if (!programs.empty() || pipeline == 0) return programs;
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                               GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER})
        add(ask(gl().GetProgramPipelineiv, pipeline, stage));
    return programs;
}

std::vector<ShaderText> read_sources(GLuint program) {
    std::vector<GLuint> shaders(ask(gl().GetProgramiv, program, GL_ATTACHED_SHADERS));
    gl().GetAttachedShaders(program, static_cast<GLsizei>(shaders.size()), nullptr, shaders.data());
    std::vector<ShaderText> sources;
    for (const GLuint shader : shaders) {
        std::string source(ask(gl().GetShaderiv, shader, GL_SHADER_SOURCE_LENGTH), '\0');
        if (source.empty()) return {};
        GLsizei length = 0;
        gl().GetShaderSource(shader, static_cast<GLsizei>(source.size()), &length, source.data());
        source.resize(length);
        sources.push_back(
            {static_cast<GLenum>(ask(gl().GetShaderiv, shader, GL_SHADER_TYPE)), std::move(source)});
    }
    return sources;
}

Owned build_program(const std::vector<ShaderText>& sources,
                    const std::function<void(GLuint)>& before_linking) {
    Owned program(gl().CreateProgram(), [](GLuint name) { gl().DeleteProgram(name); });
    for (const auto& [stage, source] : sources) {
        const GLuint shader = gl().CreateShader(stage);
        const char* letters = source.c_str();
        gl().ShaderSource(shader, 1, &letters, nullptr);
        gl().CompileShader(shader);
        gl().AttachShader(program.name(), shader);
        gl().DeleteShader(shader);
    }
    before_linking(program.name());
    gl().LinkProgram(program.name());
    if (ask(gl().GetProgramiv, program.name(), GL_LINK_STATUS) == GL_FALSE) return {};
    return program;
}

}  // namespace capture
