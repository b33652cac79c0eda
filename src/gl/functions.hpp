#pragma once

#include <mural/context.hpp>

// The prototypes only give the table its types. Nothing links to them.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <functional>
#include <string>

// clang-format off

/// In OpenGL 2.1 and in OpenGL ES 3.0.
#define MURAL_GL_COMMON(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindTexture) X(BlendEquationSeparate) X(BlendFuncSeparate) \
    X(BufferData) X(BufferSubData) X(Clear) X(ClearColor) X(ClearStencil) X(ColorMask) X(CompileShader) \
    X(CopyTexSubImage2D) X(CreateProgram) X(CreateShader) X(CullFace) X(DeleteBuffers) X(DeleteProgram) \
    X(DeleteShader) X(DeleteTextures) X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) X(DrawBuffers) \
    X(DrawElements) X(Enable) X(EnableVertexAttribArray) X(Finish) X(Flush) X(FrontFace) X(GenBuffers) \
    X(GenTextures) X(GetBooleanv) X(GetError) X(GetFloatv) X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) \
    X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetUniformLocation) X(IsEnabled) X(IsTexture) X(LinkProgram) \
    X(PixelStorei) X(PolygonOffset) X(ReadBuffer) X(ReadPixels) X(Scissor) X(ShaderSource) X(StencilMaskSeparate) \
    X(TexImage2D) X(TexParameterf) X(TexParameteri) X(TexSubImage2D) X(Uniform1fv) X(Uniform1i) X(Uniform2fv) \
    X(Uniform3fv) X(Uniform4fv) X(UniformMatrix3fv) X(UniformMatrix4fv) X(UnmapBuffer) X(UseProgram) \
    X(VertexAttribPointer) X(Viewport)
#define MURAL_GL_DESKTOP(X) X(ClearDepth) X(GetDoublev) X(GetTexImage) X(MapBuffer) X(PolygonMode)
#define MURAL_GL_ES(X) X(ClearDepthf)
#define MURAL_GL_LEVEL_QUERY(X) X(GetTexLevelParameteriv)
/// In OpenGL 3.0 and in OpenGL ES 3.0.
#define MURAL_GL_3_0(X) \
    X(BindVertexArray) X(ClearBufferuiv) X(DeleteVertexArrays) X(GenVertexArrays) X(GetStringi) X(MapBufferRange) \
    X(Uniform1ui)
/// In OpenGL 3.3 and in OpenGL ES 3.0.
#define MURAL_GL_3_3(X) X(BindSampler) X(DrawArraysInstanced) X(DrawElementsInstanced) X(VertexAttribDivisor)
#define MURAL_GL_INDEXED_MASKS(X) X(ColorMaski) X(Disablei) X(Enablei) X(GetIntegeri_v) X(IsEnabledi)
#define MURAL_GL_VIEWPORT_ARRAY(X) X(ViewportIndexedfv)
#define MURAL_GL_TEXTURE_VIEWS(X) X(TexStorage2DMultisample) X(TextureView)
#define MURAL_GL_FRAMEBUFFERS(X) \
    X(BindFramebuffer) X(BindRenderbuffer) X(CheckFramebufferStatus) X(DeleteFramebuffers) X(DeleteRenderbuffers) \
    X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(GenFramebuffers) X(GenRenderbuffers) X(GenerateMipmap) \
    X(GetFramebufferAttachmentParameteriv) X(GetRenderbufferParameteriv) X(IsFramebuffer) X(RenderbufferStorage)
#define MURAL_GL_BLIT(X) X(BlitFramebuffer)
#define MURAL_GL_MULTISAMPLING(X) X(RenderbufferStorageMultisample)
#define MURAL_GL_FENCES(X) X(ClientWaitSync) X(DeleteSync) X(FenceSync)

#define MURAL_GL_ALL(X) \
    MURAL_GL_COMMON(X) MURAL_GL_DESKTOP(X) MURAL_GL_ES(X) MURAL_GL_LEVEL_QUERY(X) MURAL_GL_3_0(X) MURAL_GL_3_3(X) \
    MURAL_GL_INDEXED_MASKS(X) MURAL_GL_VIEWPORT_ARRAY(X) MURAL_GL_FRAMEBUFFERS(X) MURAL_GL_BLIT(X) \
    MURAL_GL_MULTISAMPLING(X) MURAL_GL_FENCES(X) MURAL_GL_TEXTURE_VIEWS(X)

// clang-format on

namespace mural {

/// The GL functions of one context, apart from the host's own loader. Those that the context lacks
/// are null: the version and the extensions decide, since drivers give an address for any name.
struct Gl {
    using Loader = std::function<void*(const char* name)>;

    /// For the context that is current. Throws `no_driver` below OpenGL 2.1 and OpenGL ES 3.0.
    Gl(const Loader& loader, Features allowed);

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared.
#define MURAL_GL_MEMBER(name) decltype(&::gl##name) name = nullptr;
    MURAL_GL_ALL(MURAL_GL_MEMBER)
#undef MURAL_GL_MEMBER
    // Only on the desktop: from 3.0, and from 4.5 or by extension.
    decltype(&::glClampColor) ClampColor = nullptr;
    decltype(&::glClipControl) ClipControl = nullptr;
    // Only in the compatibility profile.
    void(APIENTRY* PixelTransferf)(GLenum name, GLfloat value) = nullptr;
    void(APIENTRY* Rectf)(GLfloat x1, GLfloat y1, GLfloat x2, GLfloat y2) = nullptr;

    Api api = Api::compatibility;
    int version = 0;
    std::string extensions;
    /// Pack and unpack buffers exist, so the host may have left one bound, whatever `features` says.
    bool has_buffer_targets = false;
    bool has_srgb_switch = false;
    bool has_pack_invert = false;
    Features features;

    [[nodiscard]] bool is_es() const { return api == Api::es; }
    /// Whether it takes GLSL 3.30 or GLSL ES 3.00.
    [[nodiscard]] bool is_modern() const { return is_es() || version >= 33; }
    [[nodiscard]] bool has(std::string_view extension) const;
    [[nodiscard]] std::string string(GLenum name) const;
    [[nodiscard]] int integer(GLenum name) const;

    /// Takes every pending error, and returns running out of memory or else the first.
    GLenum take_errors() const;  // NOLINT(modernize-use-nodiscard): callers also use it to start clean.
    /// Throws `out_of_memory` or `gl_error` if an error is pending. `doing` completes "while ...".
    void check(std::string_view doing) const;

private:
    void read_version(const Loader& loader);
};

}  // namespace mural
