#pragma once

#include "scene/math.hpp"

namespace mural::scene {

/// The most nodes and parts that a picture may hold, counting each time one is used.
inline constexpr std::size_t max_stage_size = 20'000'000;

/// A graph laid flat: what is to be drawn, and where.
struct Stage {
    struct Item {
        /// Already morphed and skinned.
        std::shared_ptr<const Mesh> mesh;
        const Material* material;
        glm::dmat4 world;
        std::uint32_t id;
    };
    struct Lamp {
        Light light;
        glm::dmat4 world;
    };

    /// From the root, or from the children of a render-to-texture node. Billboards take the axes `facing`.
    /// Throws `bad_model` for a cycle, and `too_large`. The scene's materials must outlive the stage.
    Stage(const Scene& scene, NodeId top, const glm::dmat3& facing = glm::dmat3(1));

    std::vector<Item> items;
    std::vector<Lamp> lamps;
    /// For each node, where it was last met. A node that is not below the top has none.
    std::vector<std::optional<glm::dmat4>> worlds;
};

/// The mesh as the weights and the joints bend it. `joints` take it from its own space to where it is drawn.
Mesh deformed(const Mesh& mesh, std::span<const float> morph_weights, std::span<const glm::mat4> joints);

}  // namespace mural::scene
