#include "core/fail.hpp"
#include "scene/mesh_tools.hpp"
#include "scene/stage.hpp"

namespace mural::scene {
namespace {

void add_scaled(std::vector<Vec3>& values, const std::vector<Vec3>& offsets, float weight) {
    if (values.empty() || weight == 0) return;
    for (std::size_t i = 0; i < offsets.size(); ++i)
        values[i] = to_array(to_glm(values[i]) + weight * to_glm(offsets[i]));
}

glm::mat4 blend_of(const Mesh& mesh, std::size_t vertex, std::span<const glm::mat4> joints) {
    glm::mat4 sum(0);
    float total = 0;
    for (const std::vector<Influence>& set : mesh.influences) {
        for (int i = 0; i < 4 && !set.empty(); ++i) {
            const std::size_t joint = set[vertex].joints[i];
            const float weight = set[vertex].weights[i];
            if (weight == 0) continue;
            if (joint >= joints.size())
                fail(ErrorCode::bad_model, "a vertex uses joint {} of a skin that has {}", joint,
                     joints.size());
            sum += weight * joints[joint];
            total += weight;
        }
    }
    return total > 0 ? sum / total : joints[0];
}

}  // namespace

Mesh deformed(const Mesh& mesh, std::span<const float> morph_weights, std::span<const glm::mat4> joints) {
    check(mesh);
    Mesh result{.primitive = mesh.primitive,
                .positions = mesh.positions,
                .normals = mesh.normals,
                .tangents = mesh.tangents,
                .texcoords = mesh.texcoords,
                .colors = mesh.colors,
                .indices = mesh.indices,
                .diagonals = mesh.diagonals};
    for (std::size_t i = 0; i < std::min(morph_weights.size(), mesh.morph_targets.size()); ++i) {
        add_scaled(result.positions, mesh.morph_targets[i].positions, morph_weights[i]);
        add_scaled(result.normals, mesh.morph_targets[i].normals, morph_weights[i]);
    }
    for (std::size_t i = 0; i < result.positions.size() && !joints.empty(); ++i) {
        const glm::mat4 blend = blend_of(mesh, i, joints);
        result.positions[i] = to_array(glm::vec3(blend * glm::vec4(to_glm(result.positions[i]), 1)));
        if (!result.normals.empty())
            result.normals[i] = to_array(normal_matrix(glm::mat3(blend)) * to_glm(result.normals[i]));
        if (result.tangents.empty()) continue;
        const auto [x, y, z, handedness] = result.tangents[i];
        result.tangents[i] = to_array(glm::vec4(glm::mat3(blend) * glm::vec3(x, y, z), handedness));
    }
    return result;
}

}  // namespace mural::scene
