#pragma once

#include <mural/pixels.hpp>

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

/// A program to be captured. It knows nothing of mural but how to save a picture.
namespace subject {

inline constexpr mural::Size usual_size{161, 120};

/// The machine lacks something, so that the test is skipped.
struct Lacking : std::runtime_error {
    using runtime_error::runtime_error;
    static constexpr int status = 77;
};

/// From words such as `zoom=4` on the command line.
class Options {
public:
    Options(int argc, char** argv);

    [[nodiscard]] std::string text(const std::string& name, const std::string& usual = "") const;
    [[nodiscard]] int number(const std::string& name, int usual = 0) const;

private:
    std::map<std::string, std::string> values_;
};

/// A window or a pbuffer, with a context that is current.
class Surface {
public:
    virtual ~Surface() = default;

    virtual void show_frame() = 0;
    /// Through the window system's GetProcAddress.
    virtual void* look_up(const char* name) = 0;
    virtual void wait_for_expose() {}
};

std::unique_ptr<Surface> open_surface(const Options& options, mural::Size size);

struct Stage {
    const Options& options;
    Surface& surface;
    mural::Size size;
    /// How many times as large as usual the window is.
    int zoom;
};

/// Draws one frame, counted from 1.
using Painter = std::function<void(int frame)>;
using Scenes = std::map<std::string, Painter (*)(const Stage&)>;

Scenes fixed_function_scenes();
Scenes shader_scenes();
Scenes framebuffer_scenes();

// What the scenes share.

/// The shaders get a version line that suits the context, and are deleted once they are linked.
GLuint link(const std::map<GLenum, std::string>& shaders, const char* feedback = nullptr);
void clear(GLbitfield buffers = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
GLuint make_buffer(GLenum target, std::size_t bytes, const void* data);
/// It is left bound, with linear filters.
GLuint make_texture(GLenum format, mural::Size size, int levels = 1);
/// Bottom row first.
mural::Image read_frame(mural::Size size);

/// Thin triangles that cut through each other and reach past the window's edges. They turn from frame to
/// frame.
class Star {
public:
    static constexpr int vertices = 36;

    /// `fragment` gets `vec3 tint` and writes `result`.
    explicit Star(const std::string& fragment = "void main() { result = vec4(tint, 1.0); }");

    /// Gets all ready but the call that draws.
    void prepare(int frame) const;
    void draw(int frame) const;

    const GLuint program;

private:
    GLuint array_ = 0;
};

/// Two triangles over the viewport, or over a tilted part of it.
class Sheet {
public:
    /// `color` is an expression of `vec2 place`, from 0 to 1, `sampler2D picture` and `sampler2DMS samples`.
    explicit Sheet(const std::string& color = "texture(picture, place)", bool tilted = false);

    void draw(GLuint texture) const;

private:
    GLuint program_;
    GLuint array_ = 0;
};

}  // namespace subject
