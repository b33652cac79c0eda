#pragma once

// A host program's own GL code, written to run on every driver from OpenGL 2.1 to OpenGL ES.

#include "driver.hpp"

#include <vector>

namespace mural::test {

inline constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

inline constexpr Color black{0, 0, 0};
inline constexpr Color white{1, 1, 1};
inline constexpr Color red{1, 0, 0};
inline constexpr Color green{0, 1, 0};
inline constexpr Color blue{0, 0, 1};

Rgba bytes_of(Color color);
/// Whether no channel differs by more than `levels`.
testing::AssertionResult near(Rgba actual, Rgba expected, int levels = 1);

struct Vertex {
    float x = 0;
    float y = 0;
    float z = 0;
    Color color = white;
};
using Vertices = std::vector<Vertex>;

/// Two triangles.
Vertices rectangle(float left, float bottom, float right, float top, float z = 0, Color color = white);

class Shader {
public:
    /// `fragment` has the vertices' colour as `tint` and a `uniform vec4 values`, and writes `result`.
    explicit Shader(const Context& context, const std::string& fragment = "void main() { result = tint; }");

    void draw(const Vertices& vertices, const Matrix& matrix = identity, GLenum mode = GL_TRIANGLES) const;
    /// Covers the viewport. `values` are the tile's offset, and then the picture's size.
    void cover(const Tile& tile) const;
    void set_values(std::array<float, 4> values) const;

private:
    GLuint program_;
    bool has_vertex_arrays_;
};

/// Shaded triangles that cut through each other in perspective, the same on every run.
class Confetti {
public:
    explicit Confetti(const Context& context);

    void operator()(const Tile& tile) const;

private:
    Shader shader_;
    Vertices triangles_;
};

/// Colour and depth.
void clear(Color color);
/// Clears one rectangle's colour.
void fill(Rect rect, Color color);
/// One pixel of the framebuffer that is bound for reading, by plain GL.
Rgba gl_pixel(int x, int y);
/// One pixel of an 8-bit texture, by a lock.
Rgba texel(Texture& texture, int x, int y, int level = 0);
/// Writes one colour to all of a level, by a lock.
void flood(Texture& texture, Color color, int level = 0);

template <typename T>
T sample_at(ImageView image, int x, int y, int channel = 0) {
    return reinterpret_cast<const T*>(image.pixel(x, y))[channel];
}

/// `render_image` into memory, as 8-bit RGBA with straight alpha if `options` have any.
Image render(const Context& context, const RenderOptions& options, DrawTile draw);

}  // namespace mural::test
