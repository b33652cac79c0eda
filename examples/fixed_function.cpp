// Exports a program in the style of OpenGL 1: glFrustum, glBegin, and labels at raster positions.

#include "common/command_line.hpp"
#include "common/graphics.hpp"
#include "common/lettering.hpp"

#include <mural/mural.hpp>

#include <bit>
#include <cmath>

namespace {

constexpr mural::Size window{400, 300};

/// A plot of a ripple, coloured by height.
void draw_surface() {
    constexpr int cells = 48;
    const auto vertex = [](int column, int row) {
        const double x = 2.0 * column / cells - 1;
        const double z = 2.0 * row / cells - 1;
        const double wave = std::cos(9 * std::hypot(x, z)) * std::exp(-1.5 * std::hypot(x, z));
        glColor3d(0.4 + 1.2 * wave, 0.55 + 0.5 * wave, 0.8 - 0.8 * wave);
        glVertex3d(x, 0.5 * wave, z);
    };
    for (int row = 0; row < cells; ++row) {
        glBegin(GL_TRIANGLE_STRIP);
        for (int column = 0; column <= cells; ++column) {
            vertex(column, row);
            vertex(column, row + 1);
        }
        glEnd();
    }
}

/// glRasterPos would drop the whole label in every tile but the one that holds its anchor.
void draw_label(const mural::Tile& tile, const mural::MatrixD& view_projection,
                const std::array<double, 3>& anchor, std::string_view text) {
    const auto position = tile.raster_position(view_projection, anchor);
    if (!position) return;
    const mural::Image letters = example::lettering(text);
    const auto zoom = static_cast<float>(std::round(3 * tile.pixel_scale));
    glWindowPos3d(std::round((*position)[0]), std::round((*position)[1]), (*position)[2]);
    glPixelZoom(zoom, -zoom);
    glDrawPixels(letters.size().width, letters.size().height, GL_RGBA, GL_UNSIGNED_BYTE, letters.view().data);
}

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, window * 10);
    const mural::Context context = mural::Context::headless({.api = mural::Api::compatibility});

    const auto frustum = mural::Frustum::perspective(35, window.aspect(), 1, 10);
    const glm::dmat4 view = glm::lookAt(glm::dvec3(2.2, 2.2, 3.2), glm::dvec3(0), glm::dvec3(0, 1, 0));
    const auto view_projection =
        std::bit_cast<mural::MatrixD>(std::bit_cast<glm::dmat4>(frustum.perspective_matrix()) * view);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0);

    const mural::RenderOptions options{
        .size = command.size, .window = window, .fit = mural::Fit::fit, .tile = command.tile};
    mural::render_image(context, command.output, options, [&](const mural::Tile& tile) {
        const mural::Frustum part = tile.crop(frustum);
        glMatrixMode(GL_PROJECTION);
        glLoadIdentity();
        glFrustum(part.left, part.right, part.bottom, part.top, part.z_near, part.z_far);
        glMatrixMode(GL_MODELVIEW);
        glLoadMatrixd(&view[0][0]);

        example::clear({0.1F, 0.1F, 0.1F});
        draw_surface();
        draw_label(tile, view_projection, {1.3, 0.1, 0}, "X");
        draw_label(tile, view_projection, {0, 0.9, 0}, "Y");
        draw_label(tile, view_projection, {0, 0.1, 1.5}, "Z");
    });
} catch (const std::exception& error) {
    return example::report(error);
}
