#pragma once

#include "scene/math.hpp"

namespace mural::scene {

using Indices = std::vector<std::uint32_t>;

/// The most vertices, and the most indices, in one mesh.
inline constexpr std::size_t max_mesh_size = 1'000'000'000;

/// Calls `visit` with each list of vertex data, of one mesh or of several that have the same lists.
template <typename Visit, typename First, typename... Rest>
void for_each_vertex_list(Visit visit, First& first, Rest&... rest) {
    visit(first.positions, rest.positions...);
    visit(first.normals, rest.normals...);
    visit(first.tangents, rest.tangents...);
    visit(first.texcoords[0], rest.texcoords[0]...);
    visit(first.texcoords[1], rest.texcoords[1]...);
    visit(first.colors, rest.colors...);
    for (std::size_t i = 0; i < first.influences.size(); ++i)
        visit(first.influences[i], rest.influences[i]...);
    for (std::size_t i = 0; i < first.morph_targets.size(); ++i) {
        visit(first.morph_targets[i].positions, rest.morph_targets[i].positions...);
        visit(first.morph_targets[i].normals, rest.morph_targets[i].normals...);
    }
}

inline std::size_t corners_of(Primitive primitive) {
    return static_cast<std::size_t>(primitive);
}

/// Throws `bad_model` for a list of the wrong length, an index out of range or a position that is not finite.
void check(const Mesh& mesh);

Box bounds_of(const Mesh& mesh);

/// 0 to `count - 1`.
Indices counting(std::size_t count);

/// A mesh with these of `source`'s vertices, and no indices.
Mesh gather_vertices(const Mesh& source, std::span<const std::uint32_t> vertices);

void drop_unused_vertices(Mesh& mesh);

/// Turns around the triangles that face away from their own normals.
void wind_by_normals(Mesh& mesh);

/// Along the texture's u, for a triangle mesh with normals.
std::vector<Vec4> tangents_of(const Mesh& mesh, std::span<const Vec2> texcoords);

VertexColor vertex_color(Color linear);

}  // namespace mural::scene
