#include "city.hpp"

#include <cmath>

namespace example {
namespace {

constexpr const char* facades = R"(
    in vec3 place, normal;
    uniform vec3 color;
    out vec4 result;
    void main() {
        vec3 facing = normalize(normal);
        vec2 grid = vec2(abs(facing.x) > 0.5 ? place.z : place.x, place.y) * 5.0 + vec2(0.5, 0.0);
        vec2 inside = smoothstep(0.32, 0.4, 1.0 - abs(fract(grid) - 0.5) * 2.0);
        float lit = step(0.2, sin(dot(floor(grid), vec2(12.9, 7.3))));
        vec3 wall = color * (0.45 + 0.55 * max(dot(facing, normalize(vec3(1, 3, 2))), 0.0));
        vec3 window = mix(wall * 0.5, vec3(1.0, 0.9, 0.55), lit);
        result = vec4(mix(wall, window, facing.y > 0.5 ? 0.0 : inside.x * inside.y), 1);
    })";

}  // namespace

City::City() : shader_(world_vertices, facades) {}

mural::Matrix City::projection(mural::Size size) {
    return to_array(glm::perspective(glm::radians(35.0F), static_cast<float>(size.aspect()), 5.0F, 40.0F));
}

glm::mat4 City::view(float degrees) {
    const float angle = glm::radians(degrees);
    return glm::lookAt(glm::vec3(15 * std::sin(angle), 8, 15 * std::cos(angle)), {0, 0.8F, 0}, {0, 1, 0});
}

void City::draw(const mural::Matrix& projection, const glm::mat4& view) const {
    clear(sky);
    glEnable(GL_DEPTH_TEST);
    shader_.set("projection", to_glm(projection));
    shader_.set("view", view);
    for (int x = -3; x <= 3; ++x) {
        for (int z = -3; z <= 3; ++z) {
            const auto whim = static_cast<float>((x * 7 + z * 13 + x * z * 3 + 100) % 5);
            const float floors = std::round((4 + whim) * 9 / (3 + static_cast<float>(x * x + z * z) / 2));
            const glm::vec3 half(0.3F, floors / 10, 0.3F);
            const glm::vec3 centre(1.2F * static_cast<float>(x), half.y, 1.2F * static_cast<float>(z));
            shader_.set("model", glm::scale(glm::translate(glm::mat4(1), centre), half));
            shader_.set("color", glm::vec3(0.3F + 0.08F * whim, 0.42F, 0.62F));
            cube_.draw();
        }
    }
    glDisable(GL_DEPTH_TEST);
}

}  // namespace example
