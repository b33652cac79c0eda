#pragma once

#include "scene/stage.hpp"

namespace mural::scene {

/// Of a scene with more lights, the brightest are used.
inline constexpr std::size_t max_lamps = 64;

/// The rows of the fragment shader's `lamps`, for an eye space whose unit is `unit` long. Lights come in
/// physical units and with no exposure, so they are dimmed together if they would burn out `subject`,
/// a point in the eye's space.
std::vector<Vec4> lamp_rows(std::span<const Stage::Lamp> lamps, const glm::dmat4& view, double unit,
                            const glm::dvec3& subject, double subject_radius);

}  // namespace mural::scene
