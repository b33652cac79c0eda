#include "host_state.hpp"

#include "drawing.hpp"

#include <algorithm>

// Calls and names that a context lacks only raise an error, which is taken at once. So one list serves all.

namespace mural::test {
namespace {

struct Named {
    const char* name;
    GLenum value;
};

// clang-format off
#define N(name) Named{#name, GL_##name}

constexpr std::array capabilities{
    N(ALPHA_TEST), N(BLEND), N(CLIP_DISTANCE0), N(CLIP_DISTANCE5), N(COLOR_LOGIC_OP), N(CULL_FACE), N(DEPTH_TEST),
    N(FRAMEBUFFER_SRGB), N(POLYGON_OFFSET_FILL), N(POLYGON_SMOOTH), N(POLYGON_STIPPLE), N(RASTERIZER_DISCARD),
    N(SAMPLE_ALPHA_TO_COVERAGE), N(SAMPLE_COVERAGE), N(SAMPLE_MASK), N(SCISSOR_TEST), N(STENCIL_TEST)};

constexpr std::array pixel_store{
    N(PACK_ALIGNMENT), N(PACK_INVERT_MESA), N(PACK_ROW_LENGTH), N(PACK_SKIP_PIXELS), N(PACK_SKIP_ROWS),
    N(PACK_SWAP_BYTES), N(UNPACK_ALIGNMENT), N(UNPACK_ROW_LENGTH), N(UNPACK_SKIP_PIXELS), N(UNPACK_SKIP_ROWS),
    N(UNPACK_SWAP_BYTES)};

constexpr std::array pixel_transfer{N(RED_SCALE), N(GREEN_BIAS), N(ALPHA_SCALE), N(DEPTH_SCALE), N(MAP_COLOR)};

constexpr std::array other_values{
    N(ACTIVE_TEXTURE), N(ARRAY_BUFFER_BINDING), N(BLEND_DST_ALPHA), N(BLEND_DST_RGB), N(BLEND_EQUATION_ALPHA),
    N(BLEND_EQUATION_RGB), N(BLEND_SRC_ALPHA), N(BLEND_SRC_RGB), N(CLAMP_READ_COLOR), N(CLIP_DEPTH_MODE),
    N(CLIP_ORIGIN), N(COLOR_CLEAR_VALUE), N(COLOR_WRITEMASK), N(CULL_FACE_MODE), N(CURRENT_PROGRAM),
    N(DEPTH_CLEAR_VALUE), N(DEPTH_FUNC), N(DEPTH_WRITEMASK), N(DITHER), N(DRAW_BUFFER0),
    N(DRAW_FRAMEBUFFER_BINDING), N(FRONT_FACE), N(PIXEL_PACK_BUFFER_BINDING), N(PIXEL_UNPACK_BUFFER_BINDING),
    N(POLYGON_MODE), N(READ_BUFFER), N(READ_FRAMEBUFFER_BINDING), N(RENDERBUFFER_BINDING), N(SCISSOR_BOX),
    N(STENCIL_BACK_WRITEMASK), N(STENCIL_CLEAR_VALUE), N(STENCIL_WRITEMASK), N(VERTEX_ARRAY_BINDING), N(VIEWPORT)};

constexpr std::array of_each_unit{N(SAMPLER_BINDING), N(TEXTURE_BINDING_2D)};
constexpr std::array of_each_index{N(BLEND), N(COLOR_WRITEMASK), N(SCISSOR_BOX), N(SCISSOR_TEST), N(VIEWPORT)};

#undef N
// clang-format on

constexpr int units = 4;

GLuint generate(void (*function)(GLsizei, GLuint*)) {
    GLuint name = 0;
    function(1, &name);
    return name;
}

void bind_new_framebuffer(GLenum target, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, generate(glGenRenderbuffers));
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 16, 16);
    glBindFramebuffer(target, generate(glGenFramebuffers));
    glFramebufferRenderbuffer(target, attachment, GL_RENDERBUFFER, gl_integer(GL_RENDERBUFFER_BINDING));
}

void bind_odd_objects(const Context& context, bool own_framebuffers) {
    if (own_framebuffers) {
        bind_new_framebuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
        bind_new_framebuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT1);
        glReadBuffer(GL_COLOR_ATTACHMENT1);
    }
    glBindRenderbuffer(GL_RENDERBUFFER, generate(glGenRenderbuffers));
    Shader(context).set_values({});
    glBindVertexArray(generate(glGenVertexArrays));
    for (const GLenum target : {GL_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) {
        glBindBuffer(target, generate(glGenBuffers));
        glBufferData(target, 1, nullptr, GL_STATIC_DRAW);
    }
    for (int unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
        if (context.info().api != Api::es && context.info().version < 33) continue;
        const GLuint sampler = generate(glGenSamplers);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glBindSampler(unit, sampler);
    }
}

void set_odd_drawing_state() {
    for (const Named& capability : capabilities) glEnable(capability.value);
    glDisablei(GL_BLEND, 1);
    glViewport(1, 2, 3, 4);
    glScissor(5, 6, 1, 1);
    glClearColor(0.1F, 0.2F, 0.3F, 0.4F);
    glClearDepthf(0.3F);
    glClearStencil(9);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_NEVER);
    glStencilMaskSeparate(GL_FRONT, 0x12);
    glStencilMaskSeparate(GL_BACK, 0x34);
    glStencilFunc(GL_NEVER, 0, 0);
    glAlphaFunc(GL_NEVER, 0);
    glLogicOp(GL_CLEAR);
    glSampleMaski(0, 0);
    glBlendFuncSeparate(GL_DST_COLOR, GL_SRC_COLOR, GL_ZERO, GL_DST_ALPHA);
    glBlendEquationSeparate(GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glPolygonMode(GL_BACK, GL_POINT);
}

}  // namespace

HostState read_host_state() {
    HostState state;
    const auto note = [&](const std::string& name, std::array<float, 4> values) {
        if (glGetError() == GL_NO_ERROR) state[name] = values;
    };
    const auto read = [&](std::span<const Named> list, const std::string& suffix = "") {
        for (const auto& [name, value] : list) {
            std::array<float, 4> values{};
            glGetFloatv(value, values.data());
            note(name + suffix, values);
        }
    };
    read(capabilities);
    read(pixel_store);
    read(pixel_transfer);
    read(other_values);
    for (const auto& [name, value] : of_each_index) {
        std::array<GLint, 4> second{};
        if (value == GL_SCISSOR_TEST) {
            second[0] = glIsEnabledi(value, 1);
        } else {
            glGetIntegeri_v(value, 1, second.data());
        }
        std::array<float, 4> values{};
        std::ranges::copy(second, values.begin());
        note(name + std::string("[1]"), values);
    }
    const int active = gl_integer(GL_ACTIVE_TEXTURE);
    for (int unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        read(of_each_unit, " of unit " + std::to_string(unit));
    }
    glActiveTexture(active);
    return state;
}

std::vector<std::string> differences(const HostState& before, const HostState& after) {
    std::vector<std::string> found;
    for (const auto& [name, values] : before) {
        if (after.at(name) == values) continue;
        found.push_back(name + ": " + testing::PrintToString(values) + " became " +
                        testing::PrintToString(after.at(name)));
    }
    return found;
}

void set_odd_second_viewport(const Context& context) {
    if (context.info().api == Api::es || context.info().version < 41) return;
    glViewportIndexedf(1, 9, 8, 7, 6);
    glScissorIndexed(1, 4, 3, 2, 1);
    glDisablei(GL_SCISSOR_TEST, 1);
}

void set_odd_state(const Context& context, bool own_framebuffers) {
    bind_odd_objects(context, own_framebuffers);
    set_odd_drawing_state();
    set_odd_second_viewport(context);
    for (const Named& parameter : pixel_store) glPixelStorei(parameter.value, 8);
    for (const Named& parameter : pixel_transfer) glPixelTransferf(parameter.value, 0.5F);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
    if (context.has_extension("GL_ARB_clip_control")) glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    while (glGetError() != GL_NO_ERROR) {
    }
}

}  // namespace mural::test
