#pragma once

#include "scene/math.hpp"

namespace mural::scene {

/// Points along a chain of cubic Bézier curves, each of which starts where the last one ends.
template <typename Vector>
std::vector<Vector> along_curves(const std::vector<Vector>& controls, int steps) {
    std::vector<Vector> points{controls.front()};
    for (std::size_t first = 0; first + 3 < controls.size(); first += 3) {
        for (int step = 1; step <= steps; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(steps);
            const float s = 1 - t;
            points.push_back(s * s * s * controls[first] + 3 * s * s * t * controls[first + 1] +
                             3 * s * t * t * controls[first + 2] + t * t * t * controls[first + 3]);
        }
    }
    return points;
}

/// Adds the surface that a profile of (radius, height) sweeps about the Y axis through `foot`, without
/// normals. It faces outward where the profile rises.
void add_lathed(Mesh& mesh, std::span<const glm::vec2> profile, int segments,
                const glm::vec3& foot = glm::vec3(0));

}  // namespace mural::scene
