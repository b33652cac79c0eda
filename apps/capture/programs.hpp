#pragma once

#include "context.hpp"
#include "glsl.hpp"

#include <optional>

namespace capture {

/// One value of a program's uniforms: arrays are taken apart.
struct Uniform {
    std::string name;
    GLenum type;
    GLint location;
};

/// A copy of a program with its fragment shader patched. The program's own objects stay as they are.
class PatchedProgram {
public:
    /// Empty if the driver does not take it.
    static std::optional<PatchedProgram> create(GLuint original, const std::vector<ShaderText>& sources,
                                                const std::vector<Uniform>& uniforms, bool bias_textures);

    [[nodiscard]] GLuint name() const { return program_.name(); }

    // Each needs it to be in use.
    /// Takes over the original's uniforms and block bindings.
    void catch_up() const;
    void set_twin(std::array<float, 2> offset, float bias) const;

private:
    GLuint original_ = 0;
    Owned program_;
    GLint twin_location_ = -1;
    /// With their locations in the copy.
    std::vector<std::pair<Uniform, GLint>> uniforms_;
};

/// A shader program, as a take needs to know it.
struct Program {
    explicit Program(GLuint program);

    /// Whether twins would look different with `patched()`.
    [[nodiscard]] bool needs_patch() const;
    /// Null if it cannot be patched.
    const PatchedProgram* patched();

    /// The units that it samples, with the target of each.
    [[nodiscard]] std::vector<std::pair<int, GLenum>> texture_units() const;
    [[nodiscard]] std::vector<int> image_units() const;
    /// The binding points of its blocks of one kind, such as `GL_SHADER_STORAGE_BLOCK`.
    [[nodiscard]] std::vector<GLuint> bindings(GLenum interface) const;

    GLuint name;
    /// Empty for a program that was loaded as a binary.
    std::vector<ShaderText> sources;
    glsl::Traits fragment;
    bool writes_buffers = false;

private:
    std::vector<Uniform> uniforms_;
    bool has_tried_patch_ = false;
    std::optional<PatchedProgram> patched_;
};

class Programs {
public:
    /// None for fixed function, and several for a pipeline, of which the last shades fragments.
    std::vector<Program*> in_use();
    void forget(GLuint name) { known_.erase({current_context->group.get(), name}); }

private:
    std::map<std::pair<const Group*, GLuint>, Program> known_;
};

/// Of the shaders that are attached to a program.
std::vector<ShaderText> read_sources(GLuint program);

/// Compiles and links. `before_linking` gets the program's name. The result has no name if it fails.
Owned build_program(
    const std::vector<ShaderText>& sources,
    const std::function<void(GLuint)>& before_linking = [](GLuint) {});

}  // namespace capture
