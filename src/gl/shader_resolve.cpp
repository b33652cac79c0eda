#include "gl/shader_resolve.hpp"

#include "embedded/resolve_glsl.hpp"
#include "gl/framebuffer.hpp"
#include "gl/program.hpp"

namespace mural {
namespace {

constexpr int sample_count = 4;

template <bool InLinearLight>
struct ResolveProgram : ScreenProgram {
    explicit ResolveProgram(ContextState& context)
        : ScreenProgram(
              context,
              std::string(InLinearLight ? "#define IN_LINEAR_LIGHT\n" : "").append(embedded::resolve_glsl)) {}
};

}  // namespace

bool ShaderResolve::suits(const ContextState& context, TextureFormat format, int samples) {
    return context.info().renderer.starts_with("llvmpipe") && context.gl().TextureView != nullptr &&
           samples == sample_count && (format == TextureFormat::rgba8 || format == TextureFormat::srgba8);
}

ShaderResolve::ShaderResolve(ContextState& context, TextureFormat format, Size size)
    : is_encoded_(format == TextureFormat::srgba8),
      size_(size),
      texture_(context, ObjectKind::texture),
      stored_(context, ObjectKind::texture) {
    const Gl& gl = context.gl();
    gl.take_errors();
    StateGuard guard(gl);
    guard.bind_texture(texture_.name(), GL_TEXTURE_2D_MULTISAMPLE);
    gl.TexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, sample_count, traits_of(format).internal_format,
                               size.width, size.height, GL_TRUE);
    gl.TextureView(stored_.name(), GL_TEXTURE_2D_MULTISAMPLE, texture_.name(), GL_RGBA8, 0, 1, 0, 1);
    check_allocation(gl, "multisampled buffer", traits_of(format).name, size);
}

void ShaderResolve::attach(const Gl& gl) const {
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, texture_.name(),
                            0);
}

void ShaderResolve::resolve(ContextState& context) const {
    const Gl& gl = context.gl();
    const ScreenProgram& program =
        is_encoded_ && gl.IsEnabled(GL_FRAMEBUFFER_SRGB) == GL_TRUE
            ? static_cast<const ScreenProgram&>(context.cached<ResolveProgram<true>>())
            : context.cached<ResolveProgram<false>>();
    StateGuard guard(gl);
    guard.draw_plainly();
    guard.write_all_colors(1);
    guard.viewport(Rect::of(size_));
    guard.bind_for_sampling(0, 0);
    guard.bind_texture(stored_.name(), GL_TEXTURE_2D_MULTISAMPLE);
    guard.use_program(program.name());
    program.draw(context);
}

}  // namespace mural
