#include "gl/state_guard.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace mural {
namespace {

// Of the compatibility profile and of extensions, which the core header leaves out.
constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;
constexpr GLenum pack_invert_mesa = 0x8758;
/// Pixel maps, then the scale and the bias of red, green, blue, alpha and depth, with their defaults.
constexpr std::array<std::pair<GLenum, float>, 11> pixel_transfer{{{0x0D10, 0},
                                                                   {0x0D14, 1},
                                                                   {0x0D15, 0},
                                                                   {0x0D18, 1},
                                                                   {0x0D19, 0},
                                                                   {0x0D1A, 1},
                                                                   {0x0D1B, 0},
                                                                   {0x0D1C, 1},
                                                                   {0x0D1D, 0},
                                                                   {0x0D1E, 1},
                                                                   {0x0D1F, 0}}};

GLenum binding_of(GLenum target) {
    switch (target) {
        case GL_ARRAY_BUFFER: return GL_ARRAY_BUFFER_BINDING;
        case GL_PIXEL_PACK_BUFFER: return GL_PIXEL_PACK_BUFFER_BINDING;
        case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
        case GL_TEXTURE_2D_MULTISAMPLE: return GL_TEXTURE_BINDING_2D_MULTISAMPLE;
        case GL_TEXTURE_RECTANGLE: return GL_TEXTURE_BINDING_RECTANGLE;
        default: return GL_TEXTURE_BINDING_2D;
    }
}

template <typename T, std::size_t Count>
std::array<T, Count> query(void(APIENTRY* get)(GLenum, T*), GLenum name) {
    std::array<T, Count> values{};
    get(name, values.data());
    return values;
}

void set_enabled(const Gl& gl, GLenum capability, bool on) {
    // An untouched capability keeps its values for each viewport and each draw buffer.
    if ((gl.IsEnabled(capability) == GL_TRUE) != on) (on ? gl.Enable : gl.Disable)(capability);
}

int index_count(const Gl& gl, GLenum capability) {
    if (capability == GL_BLEND && gl.IsEnabledi != nullptr) return gl.integer(GL_MAX_DRAW_BUFFERS);
    if (capability == GL_SCISSOR_TEST && gl.ViewportIndexedfv != nullptr) return gl.integer(GL_MAX_VIEWPORTS);
    return 1;
}

void set_viewport(const Gl& gl, const std::array<float, 4>& box) {
    // glViewport would round a fractional viewport, and overwrite all the others.
    if (gl.ViewportIndexedfv != nullptr) return gl.ViewportIndexedfv(0, box.data());
    gl.Viewport(static_cast<int>(box[0]), static_cast<int>(box[1]), static_cast<int>(box[2]),
                static_cast<int>(box[3]));
}

void set_clear_values(const Gl& gl, Color color, double depth, int stencil) {
    gl.ClearColor(color.r, color.g, color.b, color.a);
    gl.ClearStencil(stencil);
    if (gl.is_es()) return gl.ClearDepthf(static_cast<float>(depth));
    gl.ClearDepth(depth);
}

}  // namespace

StateGuard::~StateGuard() {
    for (const std::function<void()>& undo : std::views::reverse(undo_)) undo();
}

void StateGuard::enable(GLenum capability, bool on) {
    const bool was = gl_.IsEnabled(capability) == GL_TRUE;
    // The switch below also reaches the draw buffers or viewports that differ from the first.
    for (int index = 1, count = was != on ? index_count(gl_, capability) : 0; index < count; ++index) {
        if ((gl_.IsEnabledi(capability, index) == GL_TRUE) == was) continue;
        undo_.emplace_back(
            [set = was ? gl_.Disablei : gl_.Enablei, capability, index] { set(capability, index); });
    }
    undo_.emplace_back([this, capability, was] { set_enabled(gl_, capability, was); });
    if (was != on) (on ? gl_.Enable : gl_.Disable)(capability);
}

void StateGuard::bind_framebuffer(GLuint name) {
    if (gl_.BindFramebuffer == nullptr) return;
    const int draw = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    const int read = gl_.BlitFramebuffer != nullptr ? gl_.integer(GL_READ_FRAMEBUFFER_BINDING) : draw;
    undo_.emplace_back([this, draw, read] {
        gl_.BindFramebuffer(GL_FRAMEBUFFER, draw);
        if (read != draw) gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, read);
    });
    gl_.BindFramebuffer(GL_FRAMEBUFFER, name);
}

void StateGuard::bind_renderbuffer(GLuint name) {
    undo_.emplace_back(
        [this, was = gl_.integer(GL_RENDERBUFFER_BINDING)] { gl_.BindRenderbuffer(GL_RENDERBUFFER, was); });
    gl_.BindRenderbuffer(GL_RENDERBUFFER, name);
}

void StateGuard::read_buffer(GLenum buffer) {
    const auto was = static_cast<GLenum>(gl_.integer(GL_READ_BUFFER));
    if (was == buffer) return;
    undo_.emplace_back([this, was] { gl_.ReadBuffer(was); });
    gl_.ReadBuffer(buffer);
}

void StateGuard::bind_buffer(GLenum target, GLuint name) {
    undo_.emplace_back(
        [this, target, was = gl_.integer(binding_of(target))] { gl_.BindBuffer(target, was); });
    gl_.BindBuffer(target, name);
}

void StateGuard::bind_vertex_array(GLuint name) {
    undo_.emplace_back([this, was = gl_.integer(GL_VERTEX_ARRAY_BINDING)] { gl_.BindVertexArray(was); });
    gl_.BindVertexArray(name);
}

void StateGuard::use_program(GLuint name) {
    undo_.emplace_back([this, was = gl_.integer(GL_CURRENT_PROGRAM)] { gl_.UseProgram(was); });
    gl_.UseProgram(name);
}

void StateGuard::bind_texture(GLuint name, GLenum target) {
    undo_.emplace_back(
        [this, target, was = gl_.integer(binding_of(target))] { gl_.BindTexture(target, was); });
    gl_.BindTexture(target, name);
}

void StateGuard::bind_for_sampling(int unit, GLuint name) {
    const int active = gl_.integer(GL_ACTIVE_TEXTURE);
    gl_.ActiveTexture(GL_TEXTURE0 + unit);
    const int texture = gl_.integer(GL_TEXTURE_BINDING_2D);
    const int sampler = gl_.is_modern() ? gl_.integer(GL_SAMPLER_BINDING) : 0;
    undo_.emplace_back([this, unit, active, texture, sampler] {
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        gl_.BindTexture(GL_TEXTURE_2D, texture);
        if (sampler != 0) gl_.BindSampler(unit, sampler);
        gl_.ActiveTexture(active);
    });
    gl_.BindTexture(GL_TEXTURE_2D, name);
    if (sampler != 0) gl_.BindSampler(unit, 0);
}

void StateGuard::viewport(Rect rect) {
    undo_.emplace_back([this, was = query<float, 4>(gl_.GetFloatv, GL_VIEWPORT)] { set_viewport(gl_, was); });
    set_viewport(gl_, {static_cast<float>(rect.x), static_cast<float>(rect.y), static_cast<float>(rect.width),
                       static_cast<float>(rect.height)});
}

void StateGuard::keep_scissor() {
    undo_.emplace_back([this, was = query<int, 4>(gl_.GetIntegerv, GL_SCISSOR_BOX)] {
        if (query<int, 4>(gl_.GetIntegerv, GL_SCISSOR_BOX) != was)
            gl_.Scissor(was[0], was[1], was[2], was[3]);
    });
}

void StateGuard::clear_values(Color color, float depth, int stencil) {
    const auto [r, g, b, a] = query<float, 4>(gl_.GetFloatv, GL_COLOR_CLEAR_VALUE);
    const double old_depth = gl_.is_es() ? query<float, 1>(gl_.GetFloatv, GL_DEPTH_CLEAR_VALUE)[0]
                                         : query<double, 1>(gl_.GetDoublev, GL_DEPTH_CLEAR_VALUE)[0];
    undo_.emplace_back(
        [this, old_color = Color{r, g, b, a}, old_depth, old_stencil = gl_.integer(GL_STENCIL_CLEAR_VALUE)] {
            set_clear_values(gl_, old_color, old_depth, old_stencil);
        });
    set_clear_values(gl_, color, depth, stencil);
}

void StateGuard::write_all_colors(int attachments) {
    using Mask = std::array<GLint, 4>;
    constexpr Mask all{GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE};
    const bool indexed = gl_.ColorMaski != nullptr;
    const auto set = [this, indexed](int index, Mask mask) {
        if (indexed) return gl_.ColorMaski(index, mask[0], mask[1], mask[2], mask[3]);
        gl_.ColorMask(mask[0], mask[1], mask[2], mask[3]);
    };
    for (int index = 0; index < (indexed ? attachments : 1); ++index) {
        Mask was = query<GLint, 4>(gl_.GetIntegerv, GL_COLOR_WRITEMASK);
        if (index > 0) gl_.GetIntegeri_v(GL_COLOR_WRITEMASK, index, was.data());
        if (was == all) continue;
        undo_.emplace_back([set, index, was] { set(index, was); });
        set(index, all);
    }
}

void StateGuard::write_depth(bool on) {
    undo_.emplace_back(
        [this, was = query<GLboolean, 1>(gl_.GetBooleanv, GL_DEPTH_WRITEMASK)[0]] { gl_.DepthMask(was); });
    gl_.DepthMask(on ? GL_TRUE : GL_FALSE);
}

void StateGuard::write_all_stencil_bits() {
    constexpr int all = 0xFF;
    const int was = gl_.integer(GL_STENCIL_WRITEMASK);  // Clears go by the front mask.
    if ((was & all) == all) return;
    undo_.emplace_back([this, was] { gl_.StencilMaskSeparate(GL_FRONT, was); });
    gl_.StencilMaskSeparate(GL_FRONT, all);
}

void StateGuard::depth_function(GLenum function) {
    undo_.emplace_back([this, was = gl_.integer(GL_DEPTH_FUNC)] { gl_.DepthFunc(was); });
    gl_.DepthFunc(function);
}

void StateGuard::keep_face_culling() {
    undo_.emplace_back([this, mode = gl_.integer(GL_CULL_FACE_MODE), front = gl_.integer(GL_FRONT_FACE)] {
        gl_.CullFace(mode);
        gl_.FrontFace(front);
    });
}

void StateGuard::blend_over(GLenum source_color_factor) {
    enable(GL_BLEND, true);
    std::array<int, 6> was{GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                           GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
    for (int& value : was) value = gl_.integer(value);
    undo_.emplace_back([this, was] {
        gl_.BlendFuncSeparate(was[0], was[1], was[2], was[3]);
        gl_.BlendEquationSeparate(was[4], was[5]);
    });
    gl_.BlendFuncSeparate(source_color_factor, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl_.BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
}

void StateGuard::rasterize() {
    if (gl_.version >= 30 || gl_.has("GL_EXT_transform_feedback")) enable(GL_RASTERIZER_DISCARD, false);
}

void StateGuard::draw_plainly() {
    for (const GLenum capability : {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_POLYGON_OFFSET_FILL,
                                    GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_STENCIL_TEST}) {
        enable(capability, false);
    }
    rasterize();
    if (gl_.version >= (gl_.is_es() ? 31 : 32) || gl_.has("GL_ARB_texture_multisample"))
        enable(GL_SAMPLE_MASK, false);
    if (gl_.has_srgb_switch) enable(GL_FRAMEBUFFER_SRGB, false);
    if (gl_.is_es()) return;

    if (gl_.ClipControl != nullptr) {
        undo_.emplace_back([this, origin = gl_.integer(GL_CLIP_ORIGIN),
                            depth = gl_.integer(GL_CLIP_DEPTH_MODE)] { gl_.ClipControl(origin, depth); });
        gl_.ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
    enable(GL_COLOR_LOGIC_OP, false);
    enable(GL_POLYGON_SMOOTH, false);
    for (int i = 0, count = gl_.integer(GL_MAX_CLIP_DISTANCES); i < count; ++i)
        enable(GL_CLIP_DISTANCE0 + i, false);
    if (gl_.api == Api::compatibility) {
        enable(alpha_test, false);
        enable(polygon_stipple, false);
    }
    std::array<int, 2> modes{GL_FILL, 0};  // Some core profiles answer with one value.
    gl_.GetIntegerv(GL_POLYGON_MODE, modes.data());
    undo_.emplace_back([this, modes] {
        gl_.PolygonMode(GL_FRONT_AND_BACK, modes[0]);
        if (modes[1] != 0 && modes[1] != modes[0]) gl_.PolygonMode(GL_BACK, modes[1]);
    });
    gl_.PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void StateGuard::pack(GLuint buffer, int row_length) {
    if (gl_.has_buffer_targets) bind_buffer(GL_PIXEL_PACK_BUFFER, buffer);
    pixel_store(GL_PACK_ALIGNMENT, 1);
    pixel_store(GL_PACK_ROW_LENGTH, row_length);
    pixel_store(GL_PACK_SKIP_PIXELS, 0);
    pixel_store(GL_PACK_SKIP_ROWS, 0);
    if (!gl_.is_es()) pixel_store(GL_PACK_SWAP_BYTES, 0);
    if (gl_.has_pack_invert) pixel_store(pack_invert_mesa, 0);
    if (gl_.ClampColor != nullptr && gl_.integer(GL_CLAMP_READ_COLOR) == GL_TRUE) {
        undo_.emplace_back([this] { gl_.ClampColor(GL_CLAMP_READ_COLOR, GL_TRUE); });
        gl_.ClampColor(GL_CLAMP_READ_COLOR, GL_FIXED_ONLY);
    }
    plain_pixel_transfer();
}

void StateGuard::unpack(GLuint buffer, int row_length) {
    if (gl_.has_buffer_targets) bind_buffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    pixel_store(GL_UNPACK_ALIGNMENT, 1);
    pixel_store(GL_UNPACK_ROW_LENGTH, row_length);
    pixel_store(GL_UNPACK_SKIP_PIXELS, 0);
    pixel_store(GL_UNPACK_SKIP_ROWS, 0);
    if (!gl_.is_es()) pixel_store(GL_UNPACK_SWAP_BYTES, 0);
    plain_pixel_transfer();
}

void StateGuard::pixel_store(GLenum name, int value) {
    const int was = gl_.integer(name);
    if (was == value) return;
    undo_.emplace_back([this, name, was] { gl_.PixelStorei(name, was); });
    gl_.PixelStorei(name, value);
}

void StateGuard::plain_pixel_transfer() {
    if (gl_.api != Api::compatibility) return;
    for (const auto& [name, plain] : pixel_transfer) {
        const float was = query<float, 1>(gl_.GetFloatv, name)[0];
        if (was == plain) continue;
        undo_.emplace_back([this, name = name, was] { gl_.PixelTransferf(name, was); });
        gl_.PixelTransferf(name, plain);
    }
}

}  // namespace mural
