#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace mural::scene {

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;
using Vec4 = std::array<float, 4>;
/// A place or a direction in a scene. Doubles keep survey coordinates exact.
using Point = std::array<double, 3>;
/// Linear red, green and blue, and alpha, with 65,535 for 1.
using VertexColor = std::array<std::uint16_t, 4>;

/// Its value is the number of indices that make one.
enum class Primitive { points = 1, lines = 2, triangles = 3 };

/// What a weight of 1 adds to each vertex. Either list may be empty.
struct MorphTarget {
    std::vector<Vec3> positions{};
    std::vector<Vec3> normals{};
};

/// Four of a skin's joints, and how much each moves a vertex.
struct Influence {
    std::array<std::uint16_t, 4> joints{};
    Vec4 weights{};
};

/// Each list of vertex data is empty or as long as `positions`.
struct Mesh {
    Primitive primitive = Primitive::triangles;
    std::vector<Vec3> positions{};
    /// Without them the mesh is not lit. See `add_normals`.
    std::vector<Vec3> normals{};
    /// As in glTF. A normal map needs them, and the renderer makes those that are missing.
    std::vector<Vec4> tangents{};
    /// Two sets. (0, 0) is the top left of an image.
    std::array<std::vector<Vec2>, 2> texcoords{};
    std::vector<VertexColor> colors{};
    /// One list for every four joints that move a vertex.
    std::vector<std::vector<Influence>> influences{};
    std::vector<MorphTarget> morph_targets{};

    /// Triangles run anticlockwise when seen from the front.
    std::vector<std::uint32_t> indices{};
    /// Empty, or one for each triangle: bit `i` is set if the side opposite corner `i` only cuts up a
    /// polygon.
    std::vector<std::uint8_t> diagonals{};
};

inline constexpr float default_crease_degrees = 40;

/// Gives a normal to each vertex of a triangle mesh that has none, or one of no length. Faces that meet
/// at less than `crease_degrees` are shaded as one surface; elsewhere vertices are split.
/// Throws `bad_model` for a list of the wrong length, an index out of range or a position that is not finite.
void add_normals(Mesh& mesh, float crease_degrees = default_crease_degrees);

}  // namespace mural::scene
