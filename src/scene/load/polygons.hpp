#pragma once

#include "scene/mesh_tools.hpp"

#include <map>

namespace mural::scene {

/// Collects polygons, lines and points as the older formats list them, and makes meshes of them.
class Polygons {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// Places in the lists below. If no corner has a colour, say, but there is one for each position, those
    /// count.
    struct Corner {
        std::uint32_t position = 0;
        std::uint32_t normal = none;
        std::uint32_t texcoord = none;
        std::uint32_t color = none;
    };

    /// Positions are kept relative to the first, so that large coordinates lose nothing as floats.
    void add_position(const glm::dvec3& position) {
        if (positions_.empty()) origin_ = position;
        positions_.push_back(to_array(glm::vec3(position - origin_) + 0.0F));
    }
    void reserve(std::size_t positions) { positions_.reserve(positions); }
    [[nodiscard]] std::size_t position_count() const { return positions_.size(); }

    std::vector<Vec3> normals;
    std::vector<Vec2> texcoords;
    std::vector<VertexColor> colors;

    /// What is added from now on belongs to this group. The first is 0.
    void use_group(std::size_t group) { group_ = group; }
    /// A polygon, a chain of lines or some points. Throws `bad_model` for a position that is not there yet.
    void add(Primitive primitive, std::span<const Corner> corners);

    /// Makes equal positions one.
    void weld();

    struct Piece {
        std::size_t group;
        std::shared_ptr<Mesh> mesh;
    };
    /// A mesh for each group and kind of primitive, with normals for triangles. If nothing was added, every
    /// position is a point. This uses up the lists.
    std::vector<Piece> take_meshes();
    /// Puts the meshes back where the file has them.
    [[nodiscard]] Transform transform() const { return {.translation = to_array(origin_)}; }

    /// A scene of one node that holds `take_meshes()`, with no materials.
    Scene take_scene();

private:
    /// The primitives of one kind.
    struct Batch {
        /// For each field of `Corner`. A list stays empty while that field is `none`.
        std::array<Indices, 4> fields;
        std::vector<std::uint8_t> diagonals;
        /// Where the group changes: the first corner, and its group.
        std::vector<std::pair<std::size_t, std::size_t>> runs;

        void push(const Corner& corner);
    };

    void add_polygon(Batch& batch, std::span<const Corner> corners);
    Mesh join(Primitive primitive, Batch& batch, bool is_last);
    static void split(Mesh whole, const Batch& batch, std::vector<Piece>& pieces);

    glm::dvec3 origin_{0};
    std::vector<Vec3> positions_;
    std::size_t group_ = 0;
    std::array<Batch, 3> batches_;
    std::vector<glm::dvec3> outline_;
    std::vector<std::array<std::size_t, 3>> triangles_;
};

/// For a colour that a file gives in sRGB, from 0 to `full`.
VertexColor file_color(const std::array<double, 4>& values, double full);

}  // namespace mural::scene
