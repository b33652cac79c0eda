#pragma once

#include <mural/tile.hpp>

#include "scene/math.hpp"

namespace mural::scene {

/// A rectangle in the picture, whose bottom left is (-1, -1) and whose top right is (1, 1).
struct Window {
    glm::dvec2 low;
    glm::dvec2 high;

    /// What a tile draws, and `margin` pixels around that.
    static Window of(const Tile& tile, double margin = 0);

    [[nodiscard]] bool overlaps(const Window& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y;
    }
};

/// Where a box lies in the picture, at most.
struct Footprint {
    Window window;
    double nearest;
    double furthest;

    void add(const Footprint& other);
};

/// A camera's projection, with a depth range that is fitted to what it sees.
class Lens {
public:
    Lens(const Camera& camera, double aspect);

    [[nodiscard]] bool is_orthographic() const { return camera_.orthographic; }
    /// Half of the view's width and height at a distance of 1, were it a perspective.
    [[nodiscard]] glm::dvec2 slopes() const { return slopes_; }
    /// Half of the view's width and height at a depth.
    [[nodiscard]] glm::dvec2 half_view(double depth) const {
        return slopes_ * (is_orthographic() ? focal_distance_ : depth);
    }

    /// Empty if the box is wholly before or beyond the camera's range.
    [[nodiscard]] std::optional<Footprint> footprint(const Box& box, const glm::dmat4& to_eye) const;

    void fit_depth(double nearest, double furthest);
    [[nodiscard]] double far_plane() const { return far_; }
    [[nodiscard]] glm::dmat4 projection() const;

private:
    Camera camera_;
    glm::dvec2 slopes_;
    double focal_distance_;
    double near_ = 1;
    double far_ = 2;
};

}  // namespace mural::scene
