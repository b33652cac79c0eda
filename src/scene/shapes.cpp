#include <mural/scene/shapes.hpp>

#include "core/fail.hpp"
#include "scene/lathe.hpp"

namespace mural::scene {
namespace {

/// Adds `rings` closed rings, joined by quadrilaterals. `point` takes a ring's number and an angle's cosine
/// and sine.
template <typename PointAt>
void add_rings(Mesh& mesh, std::size_t rings, int segments, PointAt point) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    const auto vertex = [&](std::size_t ring, int segment) {
        return static_cast<std::uint32_t>(first + ring * segments + segment % segments);
    };
    for (std::size_t ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment < segments; ++segment) {
            const float angle =
                glm::two_pi<float>() * static_cast<float>(segment) / static_cast<float>(segments);
            // Adding 0 turns -0 into 0, so that the vertices of a pole are equal bit for bit.
            mesh.positions.push_back(to_array(point(ring, std::cos(angle), std::sin(angle)) + 0.0F));
            if (ring + 1 == rings) continue;
            mesh.indices.insert(
                mesh.indices.end(),
                {vertex(ring, segment), vertex(ring, segment + 1), vertex(ring + 1, segment + 1),
                 vertex(ring, segment), vertex(ring + 1, segment + 1), vertex(ring + 1, segment)});
            mesh.diagonals.insert(mesh.diagonals.end(), {0b010, 0b100});
        }
    }
}

/// Adds a tube along a path in the XY plane. Each point's z is the radius there.
void add_tube(Mesh& mesh, const std::vector<glm::vec3>& path, int segments, bool hollow_end) {
    const std::size_t last = path.size() - 1;
    const std::size_t lining = hollow_end ? last / 4 : 0;
    add_rings(mesh, path.size() + lining, segments, [&](std::size_t ring, float cosine, float sine) {
        const std::size_t at = ring <= last ? ring : 2 * last + 1 - ring;
        const float radius = path[at].z * (ring <= last ? 1 : 0.8F);
        const glm::vec2 ahead =
            glm::normalize(glm::vec2(path[std::min(at + 1, last)] - path[at > 0 ? at - 1 : 0]));
        return glm::vec3(glm::vec2(path[at]) + radius * cosine * glm::vec2(ahead.y, -ahead.x),
                         -radius * sine);
    });
}

}  // namespace

void add_lathed(Mesh& mesh, std::span<const glm::vec2> profile, int segments, const glm::vec3& foot) {
    add_rings(mesh, profile.size(), segments, [&](std::size_t ring, float cosine, float sine) {
        return foot + glm::vec3(profile[ring].x * cosine, profile[ring].y, -profile[ring].x * sine);
    });
}

Mesh teapot() {
    const std::vector<glm::vec2> body{{0, 0},       {0.1, 0},     {0.3, 0},     {0.38, 0},      {0.41, 0},
                                      {0.40, 0.03}, {0.42, 0.04}, {0.56, 0.11}, {0.64, 0.2},    {0.64, 0.34},
                                      {0.64, 0.5},  {0.52, 0.66}, {0.41, 0.73}, {0.385, 0.746}, {0.40, 0.78},
                                      {0.37, 0.78}, {0.35, 0.78}, {0.35, 0.76}, {0.35, 0.73}};
    const std::vector<glm::vec2> lid{{0.345, 0.73}, {0.345, 0.83}, {0.16, 0.84},  {0.07, 0.86}, {0.025, 0.87},
                                     {0.03, 0.9},   {0.06, 0.92},  {0.11, 0.953}, {0.07, 1},    {0, 1}};
    const std::vector<glm::vec3> spout{{0.45, 0.26, 0.17}, {0.72, 0.26, 0.15},  {0.79, 0.36, 0.1},
                                       {0.83, 0.5, 0.08},  {0.86, 0.61, 0.065}, {0.9, 0.7, 0.05},
                                       {1.0, 0.76, 0.055}};
    const std::vector<glm::vec3> handle{{-0.46, 0.6, 0.06},   {-0.7, 0.74, 0.04},   {-0.99, 0.73, 0.045},
                                        {-0.99, 0.52, 0.045}, {-0.99, 0.33, 0.045}, {-0.76, 0.22, 0.035},
                                        {-0.52, 0.2, 0.055}};
    Mesh mesh;
    add_lathed(mesh, along_curves(body, 20), 192);
    add_lathed(mesh, along_curves(lid, 16), 192);
    add_tube(mesh, along_curves(spout, 32), 64, true);
    add_tube(mesh, along_curves(handle, 48), 48, false);
    add_normals(mesh);
    return mesh;
}

Mesh sphere(int segments) {
    if (segments < 4 || segments > 16384)
        fail(ErrorCode::invalid_argument, "a sphere has 4 to 16384 segments, not {}", segments);
    std::vector<glm::vec2> profile;
    for (int ring = 0, rings = segments / 2; ring <= rings; ++ring) {
        const float angle = glm::pi<float>() * static_cast<float>(ring) / static_cast<float>(rings);
        profile.emplace_back(std::max(std::sin(angle), 0.0F), -std::cos(angle));
    }
    Mesh mesh;
    add_lathed(mesh, profile, segments);
    mesh.normals = mesh.positions;
    return mesh;
}

Mesh rectangle(float width, float height) {
    const float x = width / 2;
    const float y = height / 2;
    return {.positions = {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}},
            .normals = std::vector<Vec3>(4, {0, 0, 1}),
            .texcoords = {std::vector<Vec2>{{0, 1}, {1, 1}, {1, 0}, {0, 0}}},
            .indices = {0, 1, 2, 0, 2, 3},
            .diagonals = {0b010, 0b100}};
}

}  // namespace mural::scene
