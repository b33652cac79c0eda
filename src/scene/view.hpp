#pragma once

#include "scene/math.hpp"

namespace mural::scene {

/// The camera's right, up and backward directions. Throws `invalid_argument` if it has none.
glm::dmat3 axes_of(const Camera& camera);

/// From the scene's coordinates to the eye's.
glm::dmat4 view_matrix(const Camera& camera);

/// Half of the view's height at a distance of 1.
inline double slope_of(const Camera& camera) {
    return std::tan(glm::radians(camera.view_angle) / 2);
}

/// The scene's right, up and front directions, for its up direction.
glm::dmat3 upright_axes(const Point& up);

/// `Framing::camera` for the children of a render-to-texture node.
Camera frame_children(const Scene& scene, NodeId node, double aspect);

}  // namespace mural::scene
