#include "scope.hpp"

namespace capture {

Scope::~Scope() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

void Scope::enable(GLenum capability, bool on) {
    if (gl().enabled(capability) == on) return;
    at_end([=] { (on ? gl().Disable : gl().Enable)(capability); });
    (on ? gl().Enable : gl().Disable)(capability);
}

void Scope::disable(std::initializer_list<GLenum> capabilities) {
    for (const GLenum capability : capabilities) enable(capability, false);
}

void Scope::bind_framebuffer(GLenum target, GLuint name) {
    const GLuint before = gl().integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                                                     : GL_DRAW_FRAMEBUFFER_BINDING);
    at_end([=] { gl().BindFramebuffer(target, before); });
    gl().BindFramebuffer(target, name);
}

void Scope::create_framebuffer(GLenum target) {
    GLuint name = 0;
    gl().GenFramebuffers(1, &name);
    at_end([=] { gl().DeleteFramebuffers(1, &name); });
    bind_framebuffer(target, name);
}

void Scope::select_unit(int unit) {
    at_end([before = gl().integer(GL_ACTIVE_TEXTURE)] { gl().ActiveTexture(before); });
    gl().ActiveTexture(GL_TEXTURE0 + unit);
}

void Scope::bind_texture(GLenum target, GLuint name) {
    at_end([target, before = bound_texture(target)] { gl().BindTexture(target, before); });
    gl().BindTexture(target, name);
}

void Scope::bind_buffer(GLenum target, GLenum binding, GLuint name) {
    at_end([target, before = gl().integer(binding)] { gl().BindBuffer(target, before); });
    gl().BindBuffer(target, name);
}

void Scope::use_program(GLuint name) {
    at_end([before = gl().integer(GL_CURRENT_PROGRAM)] { gl().UseProgram(before); });
    gl().UseProgram(name);
}

void Scope::read_from(GLenum buffer) {
    at_end([before = gl().integer(GL_READ_BUFFER)] { gl().ReadBuffer(before); });
    gl().ReadBuffer(buffer);
}

void Scope::scissor(Rect box) {
    const auto set = [](Rect rect) { gl().Scissor(rect.x, rect.y, rect.width, rect.height); };
    at_end([set, before = gl().rect(GL_SCISSOR_BOX)] { set(before); });
    set(box);
    enable(GL_SCISSOR_TEST);
}

void Scope::write_plainly() {
    copy_plainly();
    disable({GL_DITHER});
    if (!gl().es) disable({GL_COLOR_LOGIC_OP});
    if (gl().legacy) disable({GL_ALPHA_TEST, GL_POLYGON_STIPPLE});

    if (gl().IsEnabledi(GL_BLEND, 0) == GL_TRUE) at_end([] { gl().Enablei(GL_BLEND, 0); });
    gl().Disablei(GL_BLEND, 0);
    at_end([mask = gl().integers<4>(GL_COLOR_WRITEMASK)] {
        gl().ColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    });
    gl().ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Scope::copy_plainly() {
    disable({GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD});
    if (!gl().es) disable({GL_FRAMEBUFFER_SRGB});
}

void Scope::transfer_plainly() {
    const auto store = [this](GLenum name, GLint value) {
        at_end([name, before = gl().integer(name)] { gl().PixelStorei(name, before); });
        gl().PixelStorei(name, value);
    };
    bind_buffer(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0);
    bind_buffer(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
    for (const GLenum name : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}) store(name, 4);
    for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
                              GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS})
        store(name, 0);
    if (gl().es) return;
    for (const GLenum name : {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES}) store(name, GL_FALSE);
    if (!gl().legacy) return;

    const auto transfer = [this](GLenum name, GLfloat value) {
        at_end([name, before = gl().floats<1>(name)[0]] { gl().PixelTransferf(name, before); });
        gl().PixelTransferf(name, value);
    };
    for (const GLenum name : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE}) transfer(name, 1);
    for (const GLenum name : {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS, GL_MAP_COLOR})
        transfer(name, 0);
}

GLuint bound_texture(GLenum target) {
    switch (target) {
        case GL_TEXTURE_1D: return gl().integer(GL_TEXTURE_BINDING_1D);
        case GL_TEXTURE_3D: return gl().integer(GL_TEXTURE_BINDING_3D);
        case GL_TEXTURE_RECTANGLE: return gl().integer(GL_TEXTURE_BINDING_RECTANGLE);
        case GL_TEXTURE_2D_MULTISAMPLE: return gl().integer(GL_TEXTURE_BINDING_2D_MULTISAMPLE);
        case GL_TEXTURE_2D_ARRAY: return gl().integer(GL_TEXTURE_BINDING_2D_ARRAY);
        case GL_TEXTURE_CUBE_MAP: return gl().integer(GL_TEXTURE_BINDING_CUBE_MAP);
        case GL_TEXTURE_CUBE_MAP_ARRAY: return gl().integer(GL_TEXTURE_BINDING_CUBE_MAP_ARRAY);
        default: return gl().integer(GL_TEXTURE_BINDING_2D);
    }
}

}  // namespace capture
