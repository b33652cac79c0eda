#include "scene/load/polygons.hpp"

#include "core/fail.hpp"
#include "scene/load/triangulate.hpp"

#include <meshoptimizer.h>

#include <algorithm>

namespace mural::scene {
namespace {

constexpr VertexColor white{UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX};

/// The values for the vertices that start as these corners. `places` is the corners' own field, and may be
/// empty.
template <typename T>
std::vector<T> values_for(const Indices& corners, const std::vector<T>& list, const Indices& places,
                          const Indices& positions, std::size_t position_count, const T& otherwise) {
    if (places.empty() && list.size() != position_count) return {};
    std::vector<T> values(corners.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const std::uint32_t place = (places.empty() ? positions : places)[corners[i]];
        values[i] = place < list.size() ? list[place] : otherwise;
    }
    return values;
}

}  // namespace

void Polygons::Batch::push(const Corner& corner) {
    const std::size_t before = fields[0].size();
    fields[0].push_back(corner.position);
    const auto add = [before](Indices& field, std::uint32_t place) {
        if (place == none && field.empty()) return;
        field.resize(before, none);
        field.push_back(place);
    };
    add(fields[1], corner.normal);
    add(fields[2], corner.texcoord);
    add(fields[3], corner.color);
}

void Polygons::add(Primitive primitive, std::span<const Corner> corners) {
    for (const Corner& corner : corners) {
        if (corner.position < positions_.size()) continue;
        fail(ErrorCode::bad_model, "a face uses vertex {}, counted from 0, but there are only {}",
             corner.position, positions_.size());
    }
    if (corners.size() < corners_of(primitive)) return;
    Batch& batch = batches_[corners_of(primitive) - 1];
    if (batch.runs.empty() || batch.runs.back().second != group_)
        batch.runs.emplace_back(batch.fields[0].size(), group_);

    if (primitive == Primitive::triangles && corners.size() > 3) return add_polygon(batch, corners);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (primitive == Primitive::lines && i >= 2) batch.push(corners[i - 1]);
        batch.push(corners[i]);
    }
}

void Polygons::add_polygon(Batch& batch, std::span<const Corner> corners) {
    outline_.clear();
    for (const Corner& corner : corners) outline_.emplace_back(to_glm(positions_[corner.position]));
    triangulate(outline_, triangles_);

    batch.diagonals.resize(batch.fields[0].size() / 3);
    for (const std::array<std::size_t, 3>& triangle : triangles_) {
        unsigned diagonals = 0;
        for (unsigned i = 0; i < 3; ++i) {
            batch.push(corners[triangle[i]]);
            if ((triangle[(i + 1) % 3] + 1) % corners.size() != triangle[(i + 2) % 3]) diagonals |= 1U << i;
        }
        batch.diagonals.push_back(diagonals);
    }
}

void Polygons::weld() {
    const std::size_t count = positions_.size();
    Indices renumbered(count);
    const std::size_t unique = meshopt_generateVertexRemap(renumbered.data(), nullptr, count,
                                                           positions_.data(), count, sizeof(Vec3));
    std::vector<Vec3> welded(unique);
    for (std::size_t i = 0; i < count; ++i) welded[renumbered[i]] = positions_[i];
    positions_ = std::move(welded);
    for (Batch& batch : batches_) {
        for (std::uint32_t& position : batch.fields[0]) position = renumbered[position];
    }
}

/// One vertex for each different corner.
Mesh Polygons::join(Primitive primitive, Batch& batch, bool is_last) {
    auto& [position, normal, texcoord, color] = batch.fields;
    const std::size_t count = position.size();
    Mesh mesh{.primitive = primitive, .diagonals = std::move(batch.diagonals)};
    if (!mesh.diagonals.empty()) mesh.diagonals.resize(count / 3);

    std::vector<meshopt_Stream> streams;
    for (const Indices& field : batch.fields) {
        if (!field.empty()) streams.push_back({field.data(), sizeof(std::uint32_t), sizeof(std::uint32_t)});
    }
    const std::size_t positions = positions_.size();
    if (streams.size() == 1) {
        const auto take = [&](auto& list, auto& into) {
            if (list.size() == positions)
                into = is_last ? std::move(list) : std::decay_t<decltype(list)>(list);
        };
        take(positions_, mesh.positions);
        take(normals, mesh.normals);
        take(texcoords, mesh.texcoords[0]);
        take(colors, mesh.colors);
        mesh.indices = std::move(position);
        drop_unused_vertices(mesh);
        return mesh;
    }

    mesh.indices.resize(count);
    // meshoptimizer takes only whole triangles, so the first corner fills up a list of lines or points.
    Indices padded = counting(count % 3 == 0 ? 0 : count);
    padded.resize((padded.size() + 2) / 3 * 3);
    Indices corners(meshopt_generateVertexRemapMulti(
        mesh.indices.data(), padded.empty() ? nullptr : padded.data(), std::max(count, padded.size()), count,
        streams.data(), streams.size()));
    for (std::size_t corner = 0; corner < count; ++corner) corners[mesh.indices[corner]] = corner;
    mesh.positions = values_for(corners, positions_, position, position, positions, {});
    mesh.normals = values_for(corners, normals, normal, position, positions, {});
    mesh.texcoords[0] = values_for(corners, texcoords, texcoord, position, positions, {});
    mesh.colors = values_for(corners, colors, color, position, positions, white);
    return mesh;
}

void Polygons::split(Mesh whole, const Batch& batch, std::vector<Piece>& pieces) {
    if (batch.runs.size() == 1)
        return pieces.push_back({batch.runs[0].second, std::make_shared<Mesh>(std::move(whole))});

    std::map<std::size_t, std::vector<std::pair<std::size_t, std::size_t>>> ranges;
    for (std::size_t i = 0; i < batch.runs.size(); ++i) {
        const std::size_t end = i + 1 < batch.runs.size() ? batch.runs[i + 1].first : whole.indices.size();
        ranges[batch.runs[i].second].emplace_back(batch.runs[i].first, end);
    }
    Indices renumbered(whole.positions.size(), none);
    for (const auto& [group, list] : ranges) {
        Indices vertices;
        Indices indices;
        std::vector<std::uint8_t> diagonals;
        for (const auto& [first, end] : list) {
            for (std::size_t corner = first; corner < end; ++corner) {
                std::uint32_t& number = renumbered[whole.indices[corner]];
                if (number == none) {
                    number = vertices.size();
                    vertices.push_back(whole.indices[corner]);
                }
                indices.push_back(number);
                if (corner % 3 == 0 && !whole.diagonals.empty())
                    diagonals.push_back(whole.diagonals[corner / 3]);
            }
        }
        for (const std::uint32_t vertex : vertices) renumbered[vertex] = none;
        Mesh& mesh =
            *pieces.emplace_back(Piece{group, std::make_shared<Mesh>(gather_vertices(whole, vertices))}).mesh;
        mesh.indices = std::move(indices);
        mesh.diagonals = std::move(diagonals);
    }
}

std::vector<Polygons::Piece> Polygons::take_meshes() {
    const auto is_used = [](const Batch& batch) { return !batch.runs.empty(); };
    if (std::ranges::none_of(batches_, is_used) && !positions_.empty()) {
        batches_[0] = {{counting(positions_.size())}, {}, {{0, 0}}};
    }

    std::vector<Piece> pieces;
    auto left = std::count_if(batches_.begin(), batches_.end(), is_used);
    for (const Primitive primitive : {Primitive::points, Primitive::lines, Primitive::triangles}) {
        Batch& batch = batches_[corners_of(primitive) - 1];
        if (!is_used(batch)) continue;
        Mesh whole = join(primitive, batch, --left == 0);
        batch.fields = {};
        // A scanned cloud's colours have the light in them already.
        if (primitive == Primitive::points && !whole.colors.empty()) whole.normals = {};
        wind_by_normals(whole);
        // Before splitting, so that a change of material makes no crease.
        add_normals(whole);
        split(std::move(whole), batch, pieces);
    }
    return pieces;
}

Scene Polygons::take_scene() {
    Node node{.transform = transform()};
    for (Piece& piece : take_meshes()) node.parts.push_back({std::move(piece.mesh)});
    Scene scene;
    scene.add(std::move(node));
    return scene;
}

VertexColor file_color(const std::array<double, 4>& values, double full) {
    const auto unit = [&, scale = 1 / full](int channel) {
        return static_cast<float>(values[channel] * scale);
    };
    return vertex_color(linear_color({unit(0), unit(1), unit(2), unit(3)}));
}

}  // namespace mural::scene
