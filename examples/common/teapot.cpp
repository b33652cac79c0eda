#include "teapot.hpp"

#include <mural/scene/shapes.hpp>

namespace example {
namespace {

constexpr const char* copper = R"(
    in vec3 place, normal;
    out vec4 result;
    void main() {
        float light = max(dot(normalize(normal), normalize(vec3(-1, 2, 3))), 0.0);
        result = vec4(vec3(0.9, 0.45, 0.2) * (0.3 + 0.7 * light) + 0.4 * pow(light, 40.0), 1);
    })";

Mesh upload(const mural::scene::Mesh& mesh) {
    return {mesh.positions, mesh.normals, mesh.indices};
}

}  // namespace

Teapot::Teapot() : shader_(world_vertices, copper), mesh_(upload(mural::scene::teapot())) {
    shader_.set("view", glm::lookAt(glm::vec3(0, 1.8F, 3.6F), {0.06F, 0.45F, 0}, {0, 1, 0}));
    shader_.set("model", glm::mat4(1));
}

mural::Matrix Teapot::projection(mural::Size size) {
    return to_array(glm::perspective(0.6F, static_cast<float>(size.aspect()), 1.0F, 10.0F));
}

void Teapot::draw(const mural::Matrix& projection) const {
    shader_.set("projection", to_glm(projection));
    glEnable(GL_DEPTH_TEST);
    mesh_.draw();
    glDisable(GL_DEPTH_TEST);
}

}  // namespace example
