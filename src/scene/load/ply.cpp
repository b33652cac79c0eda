#include "scene/load/classic_material.hpp"
#include "scene/load/formats.hpp"
#include "scene/load/ply_file.hpp"
#include "scene/load/polygons.hpp"

namespace mural::scene {
namespace {

using Element = PlyFile::Element;

/// Finds an element's colour, and reads it from each row.
class ColorColumns {
public:
    explicit ColorColumns(const Element& element)
        : red_(element.find({"red", "diffuse_red", "r"})),
          green_(element.find({"green", "diffuse_green", "g"})),
          blue_(element.find({"blue", "diffuse_blue", "b"})) {
        if (!*this) return;
        const PlyFile::Type type = element.properties[*red_].type;
        for (int byte = 0; type == PlyFile::Type::u8 && byte <= UINT8_MAX; ++byte)
            from_byte_.push_back(file_color({static_cast<double>(byte)}, UINT8_MAX)[0]);
        full_ = type == PlyFile::Type::u16 ? UINT16_MAX : type >= PlyFile::Type::f32 ? 1 : UINT8_MAX;
    }

    explicit operator bool() const { return red_ && green_ && blue_; }

    /// Alpha is left out, as scanners fill it with 0 or with a confidence.
    [[nodiscard]] VertexColor read(const PlyFile& file) {
        const std::array<double, 3> rgb{file.value(*red_), file.value(*green_), file.value(*blue_)};
        if (!from_byte_.empty()) {
            // A text file may hold any number, whatever its header says.
            const auto look_up = [&](double byte) {
                return from_byte_[byte > 0 ? static_cast<int>(std::min(byte, 255.0)) : 0];
            };
            return {look_up(rgb[0]), look_up(rgb[1]), look_up(rgb[2]), UINT16_MAX};
        }
        if (full_ == 1 && std::max({rgb[0], rgb[1], rgb[2]}) >= 2)
            full_ = UINT8_MAX;  // Bytes, declared as floats.
        return file_color({rgb[0], rgb[1], rgb[2], full_}, full_);
    }

private:
    std::optional<std::size_t> red_;
    std::optional<std::size_t> green_;
    std::optional<std::size_t> blue_;
    double full_ = 1;
    std::vector<std::uint16_t> from_byte_;
};

std::uint32_t vertex_number(double value) {
    if (!(value >= 0 && value < Polygons::none)) fail(ErrorCode::bad_model, "a face uses vertex {}", value);
    return static_cast<std::uint32_t>(value);
}

Vec2 texcoord(double u, double v) {
    return {static_cast<float>(u), static_cast<float>(1 - v)};
}

void read_vertices(PlyFile& file, const Element& element, Polygons& polygons) {
    const auto x = element.find({"x"}), y = element.find({"y"}), z = element.find({"z"});
    const auto nx = element.find({"nx", "normal_x"}), ny = element.find({"ny", "normal_y"}),
               nz = element.find({"nz", "normal_z"});
    const auto u = element.find({"s", "u", "texture_u", "texture_s"}),
               v = element.find({"t", "v", "texture_v", "texture_t"});
    if (!x || !y) fail(ErrorCode::bad_model, "the vertices have no x and y");
    ColorColumns color(element);

    polygons.reserve(element.count);
    if (color) polygons.colors.reserve(element.count);
    for (std::size_t row = 0; row < element.count; ++row) {
        file.read_row(element);
        polygons.add_position({file.value(*x), file.value(*y), z ? file.value(*z) : 0});
        if (nx && ny && nz)
            polygons.normals.push_back(
                to_array(glm::vec3(file.value(*nx), file.value(*ny), file.value(*nz))));
        if (u && v) polygons.texcoords.push_back(texcoord(file.value(*u), file.value(*v)));
        if (color) polygons.colors.push_back(color.read(file));
    }
}

/// -1 starts a new strip.
void add_strips(std::span<const double> numbers, Polygons& polygons) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        length = numbers[i] == -1 ? 0 : length + 1;
        if (length < 3) continue;
        std::array<Polygons::Corner, 3> corners{
            {{vertex_number(numbers[i - 2])}, {vertex_number(numbers[i - 1])}, {vertex_number(numbers[i])}}};
        if (length % 2 == 0) std::swap(corners[0], corners[1]);
        polygons.add(Primitive::triangles, corners);
    }
}

void read_faces(PlyFile& file, const Element& element, Polygons& polygons) {
    const auto vertices = element.find({"vertex_indices", "vertex_index"}, true);
    const auto texcoords = element.find({"texcoord"}, true);
    const auto texture = element.find({"texnumber"});
    if (!vertices) fail(ErrorCode::bad_model, "the faces have no list of vertex_indices");
    ColorColumns color(element);

    std::vector<Polygons::Corner> corners;
    for (std::size_t row = 0; row < element.count; ++row) {
        file.read_row(element);
        const std::span<const double> numbers = file.list(*vertices);
        if (element.name == "tristrips") {
            add_strips(numbers, polygons);
            continue;
        }
        if (color) polygons.colors.push_back(color.read(file));
        if (texture) polygons.use_group(vertex_number(std::max(0.0, file.value(*texture))));
        const std::span<const double> places = texcoords ? file.list(*texcoords) : std::span<const double>();
        corners.assign(numbers.size(), {});
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            corners[i].position = vertex_number(numbers[i]);
            if (color) corners[i].color = polygons.colors.size() - 1;
            if (2 * i + 1 >= places.size()) continue;
            corners[i].texcoord = polygons.texcoords.size();
            polygons.texcoords.push_back(texcoord(places[2 * i], places[2 * i + 1]));
        }
        polygons.add(Primitive::triangles, corners);
    }
}

void read_edges(PlyFile& file, const Element& element, std::size_t from, std::size_t to, Polygons& polygons) {
    for (std::size_t row = 0; row < element.count; ++row) {
        file.read_row(element);
        const std::array<Polygons::Corner, 2> ends{
            {{vertex_number(file.value(from))}, {vertex_number(file.value(to))}}};
        polygons.add(Primitive::lines, ends);
    }
}

}  // namespace

Scene load_ply(std::string_view bytes, Assets& assets) {
    PlyFile file(bytes);
    Polygons polygons;
    for (const Element& element : file.elements()) {
        if (element.count == 0) continue;
        const auto from = element.find({"vertex1"}), to = element.find({"vertex2"});
        if (element.name == "vertex") {
            read_vertices(file, element, polygons);
        } else if (element.name == "face" || element.name == "tristrips") {
            read_faces(file, element, polygons);
        } else if (element.name == "edge" && from && to) {
            read_edges(file, element, *from, *to, polygons);
        } else {
            for (std::size_t row = 0; row < element.count; ++row) file.read_row(element);
        }
    }

    std::vector<ClassicMaterial> textured;
    for (const std::string& name : file.textures()) textured.push_back({.diffuse_map = {{name}}});
    const auto materials = convert_materials(textured, assets);

    Node node{.transform = polygons.transform()};
    for (Polygons::Piece& piece : polygons.take_meshes()) {
        const bool has_texture = piece.group < materials.size() && materials[piece.group]->base_color_map &&
                                 !piece.mesh->texcoords[0].empty();
        // Colours beside a texture are a coarse copy of it.
        if (has_texture) piece.mesh->colors = {};
        node.parts.push_back({std::move(piece.mesh), has_texture ? materials[piece.group] : nullptr});
    }
    Scene scene;
    scene.add(std::move(node));
    return scene;
}

}  // namespace mural::scene
