#include "scene/draw/lens.hpp"

#include "scene/view.hpp"

namespace mural::scene {

Window Window::of(const Tile& tile, double margin) {
    const Rect rect = tile.rect.flipped(tile.image_size.height);
    const glm::dvec2 half(tile.image_size.width / 2.0, tile.image_size.height / 2.0);
    return {(glm::dvec2(rect.x, rect.y) - margin) / half - 1.0,
            (glm::dvec2(rect.x_end(), rect.y_end()) + margin) / half - 1.0};
}

void Footprint::add(const Footprint& other) {
    window = {glm::min(window.low, other.window.low), glm::max(window.high, other.window.high)};
    nearest = std::min(nearest, other.nearest);
    furthest = std::max(furthest, other.furthest);
}

Lens::Lens(const Camera& camera, double aspect)
    : camera_(camera),
      slopes_(slope_of(camera) * glm::dvec2(aspect, 1)),
      focal_distance_(glm::distance(to_glm(camera.position), to_glm(camera.focal_point))) {}

std::optional<Footprint> Lens::footprint(const Box& box, const glm::dmat4& to_eye) const {
    BoxD seen;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec4 eye = to_eye * glm::dvec4(box.corner(corner), 1);
        seen.add({glm::dvec2(eye) / half_view(std::max(-eye.z, 1e-300)), -eye.z});
    }
    if (seen.high.z < camera_.z_near || seen.low.z > camera_.z_far) return std::nullopt;
    // A box that reaches behind a perspective camera can show anywhere.
    if (!is_orthographic() && seen.low.z <= 0) return Footprint{{{-1, -1}, {1, 1}}, seen.low.z, seen.high.z};
    return Footprint{{glm::dvec2(seen.low), glm::dvec2(seen.high)}, seen.low.z, seen.high.z};
}

void Lens::fit_depth(double nearest, double furthest) {
    // Beyond this ratio, 24 bits of depth no longer tell distant surfaces apart.
    constexpr double deepest = 10'000;
    const double margin = 0.01 * (furthest - nearest) + 1e-4 * furthest;
    if (!(margin > 0)) return;
    far_ = std::min(furthest + margin, camera_.z_far);
    near_ = std::max(
        {nearest - std::min(margin, 0.1 * nearest), camera_.z_near, is_orthographic() ? 0 : far_ / deepest});
}

glm::dmat4 Lens::projection() const {
    const glm::dvec2 half = half_view(near_);
    const Frustum frustum{-half.x, half.x, -half.y, half.y, near_, far_};
    return to_glm(is_orthographic() ? frustum.orthographic_matrix() : frustum.perspective_matrix());
}

}  // namespace mural::scene
