#include "scene/draw/lamps.hpp"

#include <algorithm>

namespace mural::scene {

std::vector<Vec4> lamp_rows(std::span<const Stage::Lamp> lamps, const glm::dmat4& view, double unit,
                            const glm::dvec3& subject, double subject_radius) {
    // In lux. It shows a white surface as white.
    constexpr double brightest = 3.2;

    struct Placed {
        const Light* light;
        glm::dvec3 place;
        glm::dvec3 back;
        double lux;
    };
    std::vector<Placed> placed;
    double total = 0;
    for (const auto& [light, world] : lamps) {
        const glm::dmat4 to_eye = view * world;
        const glm::dvec3 place(to_eye[3]);
        const double distance = light.kind == Light::Kind::directional
                                    ? 1
                                    : std::max(glm::distance(place, subject), subject_radius / 2);
        const double lux = light.intensity * std::max({light.color[0], light.color[1], light.color[2]}) /
                           (distance * distance);
        if (!(lux > 0)) continue;
        placed.push_back({&light, place, direction_of(glm::dvec3(to_eye[2])), lux});
        total += lux;
    }
    std::ranges::stable_sort(placed, [](const Placed& a, const Placed& b) { return a.lux > b.lux; });
    placed.resize(std::min(placed.size(), max_lamps));

    std::vector<Vec4> rows;
    const auto add_row = [&](const glm::dvec3& xyz, double w) {
        rows.push_back(to_array(glm::vec4(xyz, w)));
    };
    for (const auto& [light, place, back, lux] : placed) {
        const glm::dvec3 color =
            glm::dvec3(to_glm(light->color)) * (light->intensity * std::min(1.0, brightest / total));
        const bool is_far = light->kind == Light::Kind::directional;
        add_row(is_far ? back : place / unit, is_far ? 0 : 1);
        add_row(is_far ? color : color / (unit * unit),
                is_far || light->range <= 0 ? 0 : unit / light->range);

        const double outer = std::cos(glm::radians(light->outer_angle));
        const double steepness = 1 / std::max(std::cos(glm::radians(light->inner_angle)) - outer, 0.001);
        const bool is_spot = light->kind == Light::Kind::spot;
        add_row(back * (is_spot ? steepness : 0), is_spot ? -outer * steepness : 1);
    }
    return rows;
}

}  // namespace mural::scene
