#include "scene/stage.hpp"

#include "core/fail.hpp"

#include <algorithm>
#include <ranges>

namespace mural::scene {
namespace {

struct Visit {
    NodeId node;
    glm::dmat4 world;
};

void check_size(std::size_t size) {
    if (size > max_stage_size)
        fail(ErrorCode::too_large, "the scene has more than {} objects to draw", max_stage_size);
}

std::size_t copies_of(const Node& node) {
    return std::max<std::size_t>(node.instances.size(), 1);
}

glm::dmat4 turned_to(const glm::dmat3& facing, glm::dmat4 world) {
    for (int axis = 0; axis < 3; ++axis)
        world[axis] = glm::dvec4(facing[axis] * glm::length(glm::dvec3(world[axis])), 0);
    return world;
}

/// Refuses a missing child, a cycle, and a graph that repeats its nodes too often. It meets each node once,
/// and keeps its own stack, as a file may nest deeply.
void check_graph(const Scene& scene, NodeId top) {
    struct Open {
        NodeId node;
        std::size_t size_before;
        std::size_t next_child = 0;
    };
    constexpr std::size_t on_path = SIZE_MAX;
    std::vector<std::size_t> sizes(scene.nodes.size());
    std::vector<Open> path;
    std::size_t size = 0;

    const auto enter = [&](NodeId id) {
        if (id >= scene.nodes.size())
            fail(ErrorCode::bad_model, "a node has the child {}, which the scene lacks", id);
        if (sizes[id] == on_path)
            fail(ErrorCode::bad_model, "the nodes form a cycle: node {} is its own ancestor", id);
        if (sizes[id] > 0) return check_size(size += sizes[id]);
        if (scene.nodes[id].render_to_texture && id != top) return;
        sizes[id] = on_path;
        path.push_back({id, size});
        check_size(size +=
                   std::max<std::size_t>(scene.nodes[id].parts.size() * copies_of(scene.nodes[id]), 1));
    };
    for (enter(top); !path.empty();) {
        Open& open = path.back();
        const std::vector<NodeId>& children = scene.nodes[open.node].children;
        if (open.next_child < children.size()) {
            enter(children[open.next_child++]);
        } else {
            sizes[open.node] = size - open.size_before;
            path.pop_back();
        }
    }
}

/// Calls `meet` for each use of each node from `top` down, in order.
template <typename Meet>
void walk(const Scene& scene, NodeId top, const glm::dmat3& facing, Meet meet) {
    check_graph(scene, top);
    std::vector<Visit> waiting{{top, glm::dmat4(1)}};
    while (!waiting.empty()) {
        Visit visit = waiting.back();
        waiting.pop_back();
        const Node& node = scene.nodes[visit.node];
        if (!node.render_to_texture) {
            visit.world *= matrix_of(node.transform);
            if (node.billboard) visit.world = turned_to(facing, visit.world);
            meet(visit);
        } else if (visit.node != top) {
            continue;
        }
        for (const NodeId child : std::views::reverse(node.children)) waiting.push_back({child, visit.world});
    }
}

/// The joints' matrices, less the first one's place, which `world` becomes: they must be small to be floats.
std::vector<glm::mat4> joint_matrices(const Skin& skin, const Stage& stage, glm::dmat4& world) {
    const std::size_t count = skin.joints.size();
    if (!skin.inverse_bind_matrices.empty() && skin.inverse_bind_matrices.size() < count) {
        fail(ErrorCode::bad_model, "a skin has {} joints, but {} bind matrices", count,
             skin.inverse_bind_matrices.size());
    }
    std::vector<glm::mat4> joints;
    for (std::size_t i = 0; i < count; ++i) {
        if (skin.joints[i] >= stage.worlds.size())
            fail(ErrorCode::bad_model, "a skin's joint is not a node of the scene");
        glm::dmat4 joint = stage.worlds[skin.joints[i]].value_or(glm::dmat4(1));
        if (i == 0) world = glm::translate(glm::dmat4(1), glm::dvec3(joint[3]));
        joint[3] -= glm::dvec4(glm::dvec3(world[3]), 0);
        joints.emplace_back(
            skin.inverse_bind_matrices.empty() ? joint : joint * to_glm(skin.inverse_bind_matrices[i]));
    }
    return joints;
}

}  // namespace

Stage::Stage(const Scene& scene, NodeId top, const glm::dmat3& facing) : worlds(scene.nodes.size()) {
    std::vector<Visit> with_parts;
    walk(scene, top, facing, [&](const Visit& visit) {
        const Node& node = scene.nodes[visit.node];
        worlds[visit.node] = visit.world;
        if (node.light) lamps.push_back({*node.light, visit.world});
        if (!node.parts.empty()) with_parts.push_back(visit);
    });

    std::uint32_t last_id = 0;
    for (const Visit& visit : with_parts) {
        const Node& node = scene.nodes[visit.node];
        const std::size_t copies = copies_of(node);
        const bool weighted =
            std::ranges::any_of(node.morph_weights, [](float weight) { return weight != 0; });
        for (const Part& part : node.parts) {
            if (!part.mesh || part.mesh->indices.empty()) continue;
            Item item{part.mesh, part.material.get(), visit.world, 0};
            std::vector<glm::mat4> joints;
            if (node.skin && !part.mesh->influences.empty())
                joints = joint_matrices(*node.skin, *this, item.world);
            if (!joints.empty() || (weighted && !part.mesh->morph_targets.empty())) {
                item.mesh = std::make_shared<Mesh>(deformed(*part.mesh, node.morph_weights, joints));
            }
            for (std::size_t copy = 0; copy < copies; ++copy) {
                Item& added = items.emplace_back(item);
                added.id = last_id + 1 + copy;
                if (!node.instances.empty()) added.world *= to_glm(node.instances[copy]);
                const glm::dvec4 sum = added.world * glm::dvec4(1);
                if (!std::isfinite(sum.x + sum.y + sum.z))
                    fail(ErrorCode::bad_model, "a node's transform is not finite");
            }
        }
        last_id += copies;
    }
}

}  // namespace mural::scene
