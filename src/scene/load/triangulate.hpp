#pragma once

#include "scene/math.hpp"

namespace mural::scene {

/// Cutting a concave polygon takes quadratic time.
inline constexpr std::size_t max_concave_corners = 20'000;

/// Cuts a polygon, which may be concave or not quite flat, into triangles that run the same way round.
/// Each is three places in `corners`. Throws `too_large`.
void triangulate(std::span<const glm::dvec3> corners, std::vector<std::array<std::size_t, 3>>& triangles);

}  // namespace mural::scene
