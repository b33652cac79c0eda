#pragma once

#include <mural/geometry.hpp>

#include <array>
#include <optional>

namespace mural {

/// The six arguments of `glFrustum` or `glOrtho`.
struct Frustum {
    double left = -1;
    double right = 1;
    double bottom = -1;
    double top = 1;
    double z_near = 1;
    double z_far = 100;

    /// From the arguments of `gluPerspective`.
    static Frustum perspective(double vertical_degrees, double aspect, double z_near, double z_far);

    /// What `glFrustum` and `glOrtho` make of these values.
    [[nodiscard]] MatrixD perspective_matrix() const;
    [[nodiscard]] MatrixD orthographic_matrix() const;
};

/// The volume that a tile shows, for culling.
struct FrustumPlanes {
    /// Left, right, bottom, top, near and far. Each (a, b, c, d) has a unit normal that points inward.
    std::array<std::array<double, 4>, 6> planes{};

    /// False only for shapes that lie wholly outside.
    [[nodiscard]] bool touches_sphere(const std::array<double, 3>& centre, double radius) const;
    [[nodiscard]] bool touches_box(const std::array<double, 3>& low, const std::array<double, 3>& high) const;
};

/// One part of a large picture. Every length is in the pixels that are drawn, so with supersampling
/// by 2, `image_size` is twice the file's size.
struct Tile {
    Size image_size{};
    /// What to draw, guard band included. It never leaves the image, and it has the render target's
    /// size: at the right and bottom edges it overlaps its neighbour rather than shrink.
    Rect rect{};
    /// The part of `rect` that goes into the file.
    Rect kept{};
    /// Multiply line widths, point sizes, text heights and blur radii by this.
    double pixel_scale = 1;
    /// The size of the projection's whole view over the image's size, across and down. It is not 1
    /// only under a `Fit` rule.
    std::array<double, 2> view_scale{1, 1};
    /// The viewport does the cropping, so `crop` and `clip_matrix` change nothing.
    bool cropped_by_viewport = false;
    /// This is the small whole-image pass that comes before the tiles, and is not saved.
    bool overview = false;
    /// How often this tile has been drawn before.
    int attempt = 0;
    /// The framebuffer to finish in, for renderers that bind others on the way.
    unsigned framebuffer = 0;

    /// `projection`, narrowed to this tile. It may be any projection, or a product that starts with one.
    [[nodiscard]] Matrix crop(const Matrix& projection) const;
    [[nodiscard]] MatrixD crop(const MatrixD& projection) const;
    /// The same, for `glFrustum` and `glOrtho`.
    [[nodiscard]] Frustum crop(const Frustum& frustum) const;

    /// The crop alone, to multiply from the left onto anything in clip space.
    [[nodiscard]] Matrix clip_matrix() const;
    [[nodiscard]] MatrixD clip_matrix_d() const;

    /// Add this to `gl_FragCoord.xy` to get the place in the whole image, from its bottom left.
    [[nodiscard]] std::array<float, 2> frag_coord_offset() const;

    /// The tile's volume in the space that the uncropped `view_projection` starts from. `margin`
    /// widens it by that many pixels on each side: give half of the widest point or line.
    [[nodiscard]] FrustumPlanes planes(const Matrix& view_projection, double margin = 0) const;
    [[nodiscard]] FrustumPlanes planes(const MatrixD& view_projection, double margin = 0) const;

    /// The arguments for `glWindowPos3d` that put the raster position where `glRasterPos3d(point)`
    /// would in the whole image. `glRasterPos` itself drops a bitmap whose anchor is outside the tile.
    /// Empty if `point` is outside the whole image.
    [[nodiscard]] std::optional<std::array<double, 3>> raster_position(
        const MatrixD& view_projection, const std::array<double, 3>& point) const;
};

}  // namespace mural
