#include "scene/mesh_tools.hpp"

#include "core/fail.hpp"
#include "core/srgb.hpp"

#include <algorithm>
#include <numeric>

namespace mural::scene {

void check(const Mesh& mesh) {
    const std::size_t count = mesh.positions.size();
    if (std::max(count, mesh.indices.size()) > max_mesh_size) {
        fail(ErrorCode::too_large, "a mesh has more than {} vertices or indices", max_mesh_size);
    }
    for_each_vertex_list(
        [count](const auto& list) {
            if (list.empty() || list.size() == count) return;
            fail(ErrorCode::bad_model, "a mesh has {} positions, but {} of another attribute", count,
                 list.size());
        },
        mesh);
    const std::size_t corners = corners_of(mesh.primitive);
    if (mesh.indices.size() % corners != 0 ||
        (!mesh.diagonals.empty() && 3 * mesh.diagonals.size() != mesh.indices.size())) {
        fail(ErrorCode::bad_model, "a mesh has {} indices, which do not make its primitives",
             mesh.indices.size());
    }
    std::uint32_t highest = 0;
    for (const std::uint32_t index : mesh.indices) highest = std::max(highest, index);
    if (highest >= count && !mesh.indices.empty()) {
        fail(ErrorCode::bad_model, "a mesh uses vertex {}, but has only {} vertices", highest, count);
    }
    for (const auto& [x, y, z] : mesh.positions) {
        if (!std::isfinite(x + y + z))
            fail(ErrorCode::bad_model, "a vertex has a position that is not a finite number");
    }
}

Box bounds_of(const Mesh& mesh) {
    Box box;
    for (const Vec3& position : mesh.positions) box.add(to_glm(position));
    return box;
}

Indices counting(std::size_t count) {
    Indices indices(count);
    std::ranges::iota(indices, 0);
    return indices;
}

Mesh gather_vertices(const Mesh& source, std::span<const std::uint32_t> vertices) {
    Mesh result{.primitive = source.primitive};
    result.influences.resize(source.influences.size());
    result.morph_targets.resize(source.morph_targets.size());
    for_each_vertex_list(
        [vertices](const auto& from, auto& to) {
            if (from.empty()) return;
            to.resize(vertices.size());
            for (std::size_t i = 0; i < vertices.size(); ++i) to[i] = from[vertices[i]];
        },
        source, result);
    return result;
}

void drop_unused_vertices(Mesh& mesh) {
    Indices renumbered(mesh.positions.size());
    for (const std::uint32_t index : mesh.indices) renumbered[index] = 1;
    if (!std::ranges::contains(renumbered, 0)) return;

    Indices used;
    for (std::uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
        if (std::exchange(renumbered[vertex], used.size()) != 0) used.push_back(vertex);
    }
    Mesh smaller = gather_vertices(mesh, used);
    smaller.indices = std::move(mesh.indices);
    smaller.diagonals = std::move(mesh.diagonals);
    for (std::uint32_t& index : smaller.indices) index = renumbered[index];
    mesh = std::move(smaller);
}

void wind_by_normals(Mesh& mesh) {
    if (mesh.primitive != Primitive::triangles || mesh.normals.empty()) return;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::uint32_t* corners = &mesh.indices[first];
        const auto position = [&](int corner) { return glm::dvec3(to_glm(mesh.positions[corners[corner]])); };
        const auto normal = [&](int corner) { return glm::dvec3(to_glm(mesh.normals[corners[corner]])); };
        const glm::dvec3 face = glm::cross(position(1) - position(0), position(2) - position(0));
        if (!(glm::dot(face, normal(0) + normal(1) + normal(2)) < 0)) continue;

        std::swap(corners[1], corners[2]);
        if (mesh.diagonals.empty()) continue;
        std::uint8_t& bits = mesh.diagonals[first / 3];
        bits = (bits & 1U) | (bits & 2U) << 1U | (bits & 4U) >> 1U;
    }
}

std::vector<Vec4> tangents_of(const Mesh& mesh, std::span<const Vec2> texcoords) {
    std::vector<glm::vec3> along_u(mesh.positions.size(), glm::vec3(0));
    std::vector<glm::vec3> along_v = along_u;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const std::span corners(&mesh.indices[first], 3);
        const auto side = [&](int corner) {
            return to_glm(mesh.positions[corners[corner]]) - to_glm(mesh.positions[corners[0]]);
        };
        const auto step = [&](int corner) {
            return to_glm(texcoords[corners[corner]]) - to_glm(texcoords[corners[0]]);
        };
        const float handedness = step(1).x * step(2).y < step(2).x * step(1).y ? -1 : 1;
        const glm::vec3 u = handedness * direction_of(side(1) * step(2).y - side(2) * step(1).y);
        const glm::vec3 v = handedness * direction_of(side(2) * step(1).x - side(1) * step(2).x);
        for (const std::uint32_t vertex : corners) {
            along_u[vertex] += u;
            along_v[vertex] += v;
        }
    }

    std::vector<Vec4> tangents(mesh.positions.size());
    for (std::size_t i = 0; i < tangents.size(); ++i) {
        const glm::vec3 normal = direction_of(to_glm(mesh.normals[i]));
        const glm::vec3 tangent = direction_of(along_u[i] - normal * glm::dot(normal, along_u[i]), {1, 0, 0});
        // Green points up the image, and v runs down it.
        tangents[i] =
            to_array(glm::vec4(tangent, glm::dot(glm::cross(normal, tangent), along_v[i]) > 0 ? -1 : 1));
    }
    return tangents;
}

VertexColor vertex_color(Color linear) {
    const auto wide = [](float value) {
        return static_cast<std::uint16_t>(std::lrint(saturate(value) * UINT16_MAX));
    };
    return {wide(linear.r), wide(linear.g), wide(linear.b), wide(linear.a)};
}

Color linear_color(Color srgb) {
    const SrgbTables& curve = SrgbTables::get();
    return {curve.decode(srgb.r), curve.decode(srgb.g), curve.decode(srgb.b), srgb.a};
}

}  // namespace mural::scene
