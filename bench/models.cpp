// Writes the models that the benchmark generates:
//   bench_models mesh TRIANGLES FILE.ply
//   bench_models cloud POINTS FILE.ply
//   bench_models nodes COUNT FILE.gltf

#include "common/command_line.hpp"

#include <fmt/format.h>
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include <fstream>
#include <numbers>

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// A ribbed tube around a torus knot, as a grid of vertices that wraps both ways.
class Knot {
public:
    explicit Knot(int vertices)
        : sides_(static_cast<int>(std::sqrt(vertices / 10.0))), rings_(vertices / sides_) {}

    [[nodiscard]] int size() const { return rings_ * sides_; }

    [[nodiscard]] glm::vec3 position(int vertex) const {
        const int ring = vertex / sides_;
        const double along = 2 * std::numbers::pi * ring / rings_;
        const double around = 2 * std::numbers::pi * (vertex % sides_) / sides_;
        const double thickness = 0.42 + 0.03 * std::sin(60 * along) * std::sin(6 * around);
        const double reach = 2 + std::cos(3 * along) + thickness * std::cos(around);
        return {reach * std::cos(2 * along), reach * std::sin(2 * along),
                std::sin(3 * along) + thickness * std::sin(around)};
    }

    [[nodiscard]] std::array<glm::ivec3, 2> triangles_at(int vertex) const {
        const auto neighbour = [&](int rings, int sides) {
            return (vertex / sides_ + rings) % rings_ * sides_ + (vertex + sides) % sides_;
        };
        return {{{vertex, neighbour(1, 0), neighbour(1, 1)}, {vertex, neighbour(1, 1), neighbour(0, 1)}}};
    }

private:
    int sides_;
    int rings_;
};

std::ofstream create(const fs::path& path) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    return file;
}

template <typename T>
void put(std::ostream& file, const T& value) {
    file.write(reinterpret_cast<const char*>(&value), sizeof value);
}

std::ofstream start_ply(const fs::path& path, const Knot& knot, std::string_view more) {
    std::ofstream file = create(path);
    file << "ply\nformat binary_little_endian 1.0\nelement vertex " << knot.size()
         << "\nproperty float x\nproperty float y\nproperty float z\n"
         << more << "end_header\n";
    return file;
}

void write_mesh(const fs::path& path, const Knot& knot) {
    std::ofstream file =
        start_ply(path, knot,
                  fmt::format("element face {}\nproperty list uchar int vertex_indices\n", 2 * knot.size()));
    for (int vertex = 0; vertex < knot.size(); ++vertex) put(file, knot.position(vertex));
    for (int vertex = 0; vertex < knot.size(); ++vertex) {
        for (const glm::ivec3& triangle : knot.triangles_at(vertex)) put(file.put(3), triangle);
    }
}

void write_cloud(const fs::path& path, const Knot& knot) {
    std::ofstream file =
        start_ply(path, knot, "property uchar red\nproperty uchar green\nproperty uchar blue\n");
    for (int vertex = 0; vertex < knot.size(); ++vertex) {
        const glm::vec3 position = knot.position(vertex);
        put(file, position);
        put(file, glm::vec<3, std::uint8_t>(128.0F + 127.0F * glm::sin(2.0F * position)));
    }
}

/// Writes a sphere of 96 triangles beside `path`, and returns the glTF that describes it.
Json write_bead(const fs::path& path) {
    constexpr int around = 8;
    constexpr int down = 6;
    constexpr int vertices = around * (down + 1);
    constexpr int indices = 6 * around * down;
    const fs::path buffer = fs::path(path).replace_extension(".bin");
    std::ofstream file = create(buffer);
    for (int vertex = 0; vertex < vertices; ++vertex) {
        const int ring = vertex / around;
        const double latitude = std::numbers::pi * ring / down;
        const double longitude = 2 * std::numbers::pi * vertex / around;
        put(file, glm::vec3(std::sin(latitude) * std::sin(longitude), std::cos(latitude),
                            std::sin(latitude) * std::cos(longitude)));
    }
    for (int vertex = 0; vertex < around * down; ++vertex) {
        const int next = vertex / around * around + (vertex + 1) % around;
        put(file, std::array{vertex, vertex + around, next + around, vertex, next + around, next});
    }
    return Json::parse(fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "scene": 0, "buffers": [{{"uri": {0}, "byteLength": {1}}}],
            "bufferViews": [{{"buffer": 0, "byteLength": {2}}}, {{"buffer": 0, "byteOffset": {2}, "byteLength": {3}}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {4},
                            "min": [-1, -1, -1], "max": [1, 1, 1]}},
                          {{"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": {5}}}]}})",
        Json(buffer.filename().string()).dump(), 12 * vertices + 4 * indices, 12 * vertices, 4 * indices,
        vertices, indices));
}

/// A bead at each vertex, in sixteen colours.
void write_nodes(const fs::path& path, const Knot& knot) {
    constexpr int colors = 16;
    Json model = write_bead(path);
    for (int color = 0; color < colors; ++color) {
        const glm::vec3 tint = 0.5F + 0.45F * glm::sin(glm::vec3(0, 2, 4) + 0.4F * static_cast<float>(color));
        model["materials"][color]["pbrMetallicRoughness"] = {{"baseColorFactor", {tint.r, tint.g, tint.b, 1}},
                                                             {"metallicFactor", 0}};
        model["meshes"][color]["primitives"][0] = {
            {"attributes", {{"POSITION", 0}, {"NORMAL", 0}}}, {"indices", 1}, {"material", color}};
    }
    for (int node = 0; node < knot.size(); ++node) {
        const glm::vec3 at = knot.position(node);
        model["nodes"][node] = {
            {"mesh", node % colors}, {"translation", {at.x, at.y, at.z}}, {"scale", {0.02, 0.02, 0.02}}};
        model["scenes"][0]["nodes"][node] = node;
    }
    create(path) << model;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const int count = std::stoi(words.at(1));
    if (words[0] == "mesh") {
        write_mesh(words.at(2), Knot(count / 2));
    } else if (words[0] == "cloud") {
        write_cloud(words.at(2), Knot(count));
    } else {
        write_nodes(words.at(2), Knot(count));
    }
} catch (const std::exception& error) {
    return example::report(error);
}
