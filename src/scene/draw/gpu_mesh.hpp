#pragma once

#include "gl/context_state.hpp"
#include "scene/math.hpp"

namespace mural::scene {

/// A run of indices whose primitives lie close together, so that a tile can skip them all at once.
struct Cluster {
    std::size_t first;
    std::size_t count;
    Box box;
};

/// What a material needs of a mesh.
struct MeshNeeds {
    /// Blending depends on the order of the primitives.
    bool same_order = false;
    bool edges = false;
    /// The set of texture coordinates to make missing tangents for, or -1.
    int tangents = -1;

    friend auto operator<=>(const MeshNeeds&, const MeshNeeds&) = default;
};

/// A mesh in the driver's memory, in clusters.
class GpuMesh {
public:
    /// Throws `bad_model` for a damaged mesh, and `out_of_memory`.
    GpuMesh(ContextState& context, const Mesh& mesh, MeshNeeds needs);

    [[nodiscard]] GLuint vertex_array() const { return vertex_array_.name(); }
    [[nodiscard]] const std::vector<Cluster>& clusters() const { return clusters_; }

private:
    GlObject vertex_array_;
    std::vector<GlObject> buffers_;
    std::vector<Cluster> clusters_;
};

}  // namespace mural::scene
