#pragma once

#include <mural/pixels.hpp>

#include "gl/functions.hpp"

#include <functional>
#include <vector>

namespace mural {

/// Changes GL state, and puts each piece back at the end of its scope. A `keep_` function only notes
/// a value, for state that other code is about to change.
class StateGuard {
public:
    explicit StateGuard(const Gl& gl) : gl_(gl) {}
    ~StateGuard();
    StateGuard(const StateGuard&) = delete;
    StateGuard& operator=(const StateGuard&) = delete;

    /// Restores nothing, for when the context is no longer current.
    void abandon() { undo_.clear(); }

    void enable(GLenum capability, bool on);
    /// For drawing and for reading. Does nothing without framebuffer objects.
    void bind_framebuffer(GLuint name);
    void bind_renderbuffer(GLuint name);
    /// Of the framebuffer that is bound for reading.
    void read_buffer(GLenum buffer);
    void bind_buffer(GLenum target, GLuint name);
    void bind_vertex_array(GLuint name);
    void use_program(GLuint name);
    /// To the active unit.
    void bind_texture(GLuint name, GLenum target = GL_TEXTURE_2D);
    /// Also makes `unit` the active one, and takes any sampler object off it.
    void bind_for_sampling(int unit, GLuint name);

    void viewport(Rect rect);
    void keep_scissor();
    void clear_values(Color color, float depth, int stencil);
    /// Lets a clear or a draw reach every channel of the first `attachments` colour buffers.
    void write_all_colors(int attachments);
    void write_depth(bool on);
    void write_all_stencil_bits();
    void depth_function(GLenum function);
    void keep_face_culling();
    /// Enables blending that adds, with these factors for the source's colour and alpha.
    void blend_over(GLenum source_color_factor);
    /// Turns off rasterizer discard, which also stops clears and blits.
    void rasterize();
    /// Turns off all that could discard or alter the fragments of a filled triangle, but the scissor test.
    void draw_plainly();

    /// For reading pixels, with rows `row_length` pixels apart and no padding or conversion.
    void pack(GLuint buffer, int row_length);
    /// The same for uploading.
    void unpack(GLuint buffer, int row_length);

private:
    void pixel_store(GLenum name, int value);
    void plain_pixel_transfer();

    const Gl& gl_;
    std::vector<std::function<void()>> undo_;
};

}  // namespace mural
