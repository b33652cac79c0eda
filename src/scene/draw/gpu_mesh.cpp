#include "scene/draw/gpu_mesh.hpp"

#include "core/arithmetic.hpp"
#include "core/workers.hpp"
#include "gl/state_guard.hpp"
#include "scene/mesh_tools.hpp"

#include <numeric>

namespace mural::scene {
namespace {

constexpr std::size_t least_cluster_size = 256;
constexpr std::size_t most_clusters = 16384;

/// As the vertex shader has them.
enum Location : GLuint { position, normal, tangent, texcoord_0, texcoord_1, color, corner };

/// Puts two zeros after each of the lowest eight bits.
std::uint32_t spread(std::uint32_t bits) {
    bits = (bits | bits << 8U) & 0x00F00FU;
    bits = (bits | bits << 4U) & 0x0C30C3U;
    return (bits | bits << 2U) & 0x249249U;
}

/// For each primitive, its place along a space-filling curve through a grid. Those in one cell keep their
/// order, so one counting pass sorts them.
Indices spatial_ranks(const Mesh& mesh) {
    const std::size_t corners = corners_of(mesh.primitive);
    Indices ranks(mesh.indices.size() / corners);
    const int bits = std::min(static_cast<int>(std::bit_width(ranks.size()) + 3) / 3, 7);
    const auto last_cell = static_cast<float>((1 << bits) - 1);
    const Box box = bounds_of(mesh);
    const glm::vec3 extent = 0.5F * box.high - 0.5F * box.low;
    const float scale = last_cell / std::max({extent.x, extent.y, extent.z, 1e-30F});
    for_each_index(ranks.size(), [&](std::size_t i) {
        const glm::uvec3 cell((0.5F * to_glm(mesh.positions[mesh.indices[corners * i]]) - 0.5F * box.low) *
                              scale);
        ranks[i] = spread(cell.x) | spread(cell.y) << 1U | spread(cell.z) << 2U;
    });

    Indices starts(std::size_t{1} << 3 * bits);
    for (const std::uint32_t cell : ranks) ++starts[cell];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (std::uint32_t& cell : ranks) cell = starts[cell]++;
    return ranks;
}

/// Moves each run of values to its rank.
template <typename T>
std::vector<T> ranked(const std::vector<T>& values, const Indices& ranks) {
    if (ranks.empty()) return values;
    const std::size_t run = values.size() / ranks.size();
    std::vector<T> result(values.size());
    for_each_index(ranks.size(), [&](std::size_t i) {
        for (std::size_t k = 0; k < run; ++k) result[run * ranks[i] + k] = values[run * i + k];
    });
    return result;
}

std::vector<Cluster> clusters_of(const Mesh& mesh, const Indices& indices) {
    const std::size_t corners = corners_of(mesh.primitive);
    const std::size_t size =
        corners * std::max(least_cluster_size, divide_up(indices.size() / corners, most_clusters));
    std::vector<Cluster> clusters(divide_up(indices.size(), size));
    const auto measure = [&](std::size_t number) {
        Cluster cluster{number * size, std::min(size, indices.size() - number * size), {}};
        for (const std::uint32_t vertex : std::span(indices).subspan(cluster.first, cluster.count))
            cluster.box.add(to_glm(mesh.positions[vertex]));
        clusters[number] = cluster;
    };
    constexpr std::size_t clusters_per_job = 512;
    for_each_index(clusters.size(), measure, clusters_per_job);
    return clusters;
}

/// Each component is 0 along one side of its triangle, unless that side is a diagonal.
std::vector<std::array<std::uint8_t, 4>> corner_weights(std::size_t corners,
                                                        const std::vector<std::uint8_t>& diagonals) {
    std::vector<std::array<std::uint8_t, 4>> weights(corners);
    for (std::size_t i = 0; i < corners; ++i) {
        const unsigned full = (diagonals.empty() ? 0U : diagonals[i / 3]) | 1U << (i % 3);
        for (unsigned side = 0; side < 3; ++side) weights[i][side] = (full >> side & 1U) * UINT8_MAX;
    }
    return weights;
}

}  // namespace

GpuMesh::GpuMesh(ContextState& context, const Mesh& mesh, MeshNeeds needs)
    : vertex_array_(context, ObjectKind::vertex_array) {
    check(mesh);
    const bool is_small = mesh.indices.size() <= least_cluster_size * corners_of(mesh.primitive);
    const Indices ranks = needs.same_order || is_small ? Indices() : spatial_ranks(mesh);
    const Indices indices = ranked(mesh.indices, ranks);
    clusters_ = clusters_of(mesh, indices);

    const Gl& gl = context.gl();
    gl.take_errors();
    StateGuard guard(gl);
    guard.bind_vertex_array(vertex_array_.name());
    guard.bind_buffer(GL_ARRAY_BUFFER, 0);
    const auto upload = [&]<typename T>(GLenum target, const std::vector<T>& list) {
        gl.BindBuffer(target, buffers_.emplace_back(context, ObjectKind::buffer).name());
        gl.BufferData(target, static_cast<GLsizeiptr>(list.size() * sizeof(T)), list.data(), GL_STATIC_DRAW);
    };
    const auto point_at = [&]<typename T, std::size_t Count>(Location location,
                                                             const std::vector<std::array<T, Count>>& list) {
        upload(GL_ARRAY_BUFFER, list);
        const GLenum type = sizeof(T) == 4 ? GL_FLOAT : sizeof(T) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE;
        gl.VertexAttribPointer(location, Count, type, type != GL_FLOAT, 0, nullptr);
        gl.EnableVertexAttribArray(location);
    };
    // To show its edges, a triangle needs vertices of its own.
    const auto attribute = [&]<typename Row>(Location location, const std::vector<Row>& list) {
        if (list.empty()) return;
        if (!needs.edges) return point_at(location, list);
        std::vector<Row> unshared(indices.size());
        for (std::size_t i = 0; i < indices.size(); ++i) unshared[i] = list[indices[i]];
        point_at(location, unshared);
    };

    attribute(position, mesh.positions);
    attribute(normal, mesh.normals);
    if (needs.tangents >= 0)
        attribute(tangent, mesh.tangents.empty() ? tangents_of(mesh, mesh.texcoords.at(needs.tangents))
                                                 : mesh.tangents);
    attribute(texcoord_0, mesh.texcoords[0]);
    attribute(texcoord_1, mesh.texcoords[1]);
    attribute(color, mesh.colors);
    if (needs.edges) {
        point_at(corner, corner_weights(indices.size(), ranked(mesh.diagonals, ranks)));
        upload(GL_ELEMENT_ARRAY_BUFFER, counting(indices.size()));
    } else {
        upload(GL_ELEMENT_ARRAY_BUFFER, indices);
    }
    gl.check("uploading a mesh");
}

}  // namespace mural::scene
