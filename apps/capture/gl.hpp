#pragma once

#include <mural/geometry.hpp>

// The prototypes only give types to the table and to the hooks. Nothing links to them.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <set>
#include <string>

// clang-format off
#define CAPTURE_GL(X) \
    X(ActiveTexture) X(AttachShader) X(BeginQuery) X(BeginQueryIndexed) X(BindAttribLocation) X(BindBuffer) \
    X(BindBufferBase) X(BindBufferRange) X(BindFragDataLocationIndexed) X(BindFramebuffer) X(BindImageTexture) \
    X(BindRenderbuffer) X(BindTexture) X(BindVertexArray) X(BlitFramebuffer) X(BufferData) X(CallList) \
    X(CheckFramebufferStatus) X(Clear) X(ClearBufferfv) X(Color4fv) X(ColorMaski) X(CompileShader) \
    X(CopyBufferSubData) X(CopyImageSubData) X(CopyTexSubImage2D) X(CreateProgram) X(CreateShader) X(DeleteBuffers) \
    X(DeleteFramebuffers) X(DeleteLists) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) \
    X(Disable) X(Disablei) X(DrawArrays) X(DrawBuffers) X(Enable) X(Enablei) X(EndList) X(EndQuery) \
    X(EndQueryIndexed) X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(GenBuffers) X(GenFramebuffers) \
    X(GenLists) X(GenTextures) X(GenVertexArrays) X(GenerateMipmap) X(GetActiveAttrib) X(GetActiveUniform) \
    X(GetAttachedShaders) X(GetAttribLocation) X(GetBufferParameteri64v) X(GetError) X(GetFloati_v) X(GetFloatv) \
    X(GetFragDataIndex) X(GetFragDataLocation) X(GetFramebufferAttachmentParameteriv) X(GetInteger64i_v) \
    X(GetIntegeri_v) X(GetIntegerv) X(GetProgramInterfaceiv) X(GetProgramPipelineiv) X(GetProgramResourceIndex) \
    X(GetProgramResourceName) X(GetProgramResourceiv) X(GetProgramiv) X(GetQueryObjectuiv) \
    X(GetRenderbufferParameteriv) X(GetSamplerParameterfv) X(GetShaderSource) X(GetShaderiv) X(GetString) \
    X(GetStringi) X(GetTexEnvfv) X(GetTexLevelParameteriv) X(GetTexParameterfv) X(GetUniformLocation) \
    X(GetUniformfv) X(GetUniformiv) X(GetUniformuiv) X(IsEnabled) X(IsEnabledi) X(LinkProgram) X(LoadMatrixf) \
    X(MatrixMode) X(MemoryBarrier) X(NewList) X(Normal3fv) X(PauseTransformFeedback) X(PixelStorei) X(PixelTransferf) X(PolygonMode) \
    X(PopAttrib) X(PopMatrix) X(PushAttrib) X(PushMatrix) X(ReadBuffer) X(ReadPixels) X(ResumeTransformFeedback) \
    X(SamplerParameterf) X(Scissor) X(ShaderSource) X(ShaderStorageBlockBinding) X(TexCoord4fv) X(TexEnvf) \
    X(TexParameterfv) X(TexStorage2D) X(TexStorage2DMultisample) X(TexSubImage2D) X(Uniform1fv) X(Uniform1iv) \
    X(Uniform1uiv) X(Uniform2fv) X(Uniform2iv) X(Uniform2uiv) X(Uniform3fv) X(Uniform3iv) X(Uniform3uiv) \
    X(Uniform4fv) X(Uniform4iv) X(Uniform4uiv) X(UniformBlockBinding) X(UniformMatrix2fv) X(UniformMatrix2x3fv) \
    X(UniformMatrix2x4fv) X(UniformMatrix3fv) X(UniformMatrix3x2fv) X(UniformMatrix3x4fv) X(UniformMatrix4fv) \
    X(UniformMatrix4x2fv) X(UniformMatrix4x3fv) X(UseProgram) X(ViewportIndexedfv)
// clang-format on

namespace capture {

using mural::Rect;
using mural::Size;

inline std::string text(Size size) {
    return std::to_string(size.width) + " x " + std::to_string(size.height);
}

/// What may be missing from a driver that has fractional viewports: the first versions of OpenGL and of
/// OpenGL ES to have it, and the extension that brings it earlier.
struct Feature {
    int desktop;
    int es;
    const char* extension;
};

namespace feature {
inline constexpr int never = 99;
inline constexpr Feature viewport_array{41, never, "viewport_array"};
inline constexpr Feature texture_storage{42, 30, "texture_storage"};
inline constexpr Feature debug_output{43, 32, "debug"};
inline constexpr Feature feedback_pause{40, 30, "transform_feedback2"};
inline constexpr Feature pipelines{41, 31, "separate_shader_objects"};
inline constexpr Feature program_interface{43, 31, "program_interface_query"};
inline constexpr Feature images{42, 31, "shader_image_load_store"};
inline constexpr Feature query_buffers{44, never, "query_buffer_object"};
}  // namespace feature

/// The functions and abilities of one context. Calls through it reach no hook.
struct Gl {
    /// For the context that is current.
    explicit Gl(bool egl);

    [[nodiscard]] bool has(const Feature& feature) const;
    /// `name` has no `GL_` before it.
    [[nodiscard]] bool has_extension(const std::string& name) const { return extensions.contains(name); }

    [[nodiscard]] GLint integer(GLenum name) const { return integers<4>(name)[0]; }
    [[nodiscard]] GLint integer(GLenum name, GLuint index) const;
    template <std::size_t count>
    [[nodiscard]] std::array<GLint, count> integers(GLenum name) const {
        std::array<GLint, count> values{};
        GetIntegerv(name, values.data());
        return values;
    }
    template <std::size_t count>
    [[nodiscard]] std::array<GLfloat, count> floats(GLenum name) const {
        std::array<GLfloat, count> values{};
        GetFloatv(name, values.data());
        return values;
    }
    [[nodiscard]] Rect rect(GLenum name) const;
    [[nodiscard]] bool enabled(GLenum capability) const { return IsEnabled(capability) == GL_TRUE; }
    /// Takes all errors that are pending, and gives the first.
    GLenum take_error() const;  // NOLINT(modernize-use-nodiscard)

    bool es = false;
    /// Has fixed function, display lists and the like.
    bool legacy = false;
    /// 45 for 4.5.
    int version = 0;
    std::set<std::string> extensions;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared.
#define CAPTURE_MEMBER(name) decltype(&gl##name) name = nullptr;
    CAPTURE_GL(CAPTURE_MEMBER)
#undef CAPTURE_MEMBER
};

/// Of the context that is current on this thread, which there must be.
const Gl& gl();

/// Asks for one integer, from any function whose last parameter receives it.
template <typename Function, typename... Args>
GLint ask(Function function, Args... args) {
    GLint value = 0;
    function(args..., &value);
    return value;
}

}  // namespace capture
