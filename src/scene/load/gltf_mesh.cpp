#include "core/fail.hpp"
#include "scene/load/gltf_file.hpp"
#include "scene/mesh_tools.hpp"

#include <draco/compression/decode.h>

namespace mural::scene {
namespace {

enum Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// A primitive's attributes, from accessors or from Draco.
class Attributes {
public:
    Attributes(GltfFile& file, const Json& primitive)
        : file_(file),
          primitive_(primitive),
          compressed_(extension(primitive, "KHR_draco_mesh_compression")) {
        if (compressed_.empty()) return;
        const std::string_view bytes = file.view(compressed_.at("bufferView"));
        draco::DecoderBuffer buffer;
        buffer.Init(bytes.data(), bytes.size());
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok())
            fail(ErrorCode::bad_model, "a Draco mesh is damaged: {}", decoded.status().error_msg_string());
        draco_ = std::move(decoded).value();
    }

    /// Empty if the primitive lacks it.
    template <typename Row>
    std::vector<Row> read(const std::string& name, const Row& blank = {}) {
        const Json& attributes = primitive_.at("attributes");
        if (!attributes.contains(name)) return {};
        if (!draco_ || !compressed_.at("attributes").contains(name))
            return file_.read(attributes[name], blank);
        std::string bytes;
        return file_.read(attributes[name], blank, unpack(name, bytes));
    }

    Indices indices(std::size_t vertices) {
        if (!draco_)
            return primitive_.contains("indices") ? file_.read<std::uint32_t>(primitive_["indices"])
                                                  : counting(vertices);
        Indices indices;
        for (draco::FaceIndex face(0); face < draco_->num_faces(); ++face) {
            for (const draco::PointIndex& corner : draco_->face(face)) indices.push_back(corner.value());
        }
        return indices;
    }

    [[nodiscard]] int mode() const { return draco_ ? triangles : primitive_.value("mode", int{triangles}); }

private:
    Elements unpack(const std::string& name, std::string& bytes) const {
        Elements elements = GltfFile::describe(file_.item("accessors", primitive_["attributes"][name]));
        elements.count = draco_->num_points();
        elements.stride = elements.packed_stride();
        const draco::PointAttribute* attribute =
            draco_->GetAttributeByUniqueId(compressed_["attributes"][name].get<std::uint32_t>());
        if (attribute == nullptr || attribute->byte_stride() != static_cast<std::int64_t>(elements.stride)) {
            fail(ErrorCode::bad_model, "a Draco mesh's {} does not match its accessor", name);
        }
        bytes.resize(elements.count * elements.stride);
        for (std::uint32_t point = 0; point < elements.count; ++point)
            attribute->GetMappedValue(draco::PointIndex(point), &bytes[point * elements.stride]);
        elements.data = bytes.data();
        return elements;
    }

    GltfFile& file_;
    const Json& primitive_;
    const Json& compressed_;
    std::unique_ptr<draco::Mesh> draco_;
};

/// Spells out strips, loops and fans.
void set_primitives(Mesh& mesh, int mode, Indices listed) {
    if (mode < points || mode > triangle_fan) fail(ErrorCode::bad_model, "{} is no primitive mode", mode);
    mesh.primitive = mode == points     ? Primitive::points
                     : mode < triangles ? Primitive::lines
                                        : Primitive::triangles;
    if (mode == points || mode == lines || mode == triangles) {
        mesh.indices = std::move(listed);
        return;
    }
    if (mode == line_loop && !listed.empty()) listed.push_back(listed.front());
    for (std::size_t i = corners_of(mesh.primitive) - 1; i < listed.size(); ++i) {
        if (mode == triangle_fan) mesh.indices.push_back(listed[0]);
        if (mode == triangle_strip) mesh.indices.push_back(listed[i - 2]);
        const std::size_t odd = mode == triangle_strip ? i % 2 : 0;
        mesh.indices.insert(mesh.indices.end(), {listed[i - 1 + odd], listed[i - odd]});
    }
}

void read_influences(Attributes& attributes, Mesh& mesh) {
    for (int set = 0;; ++set) {
        const auto joints = attributes.read<std::array<std::uint16_t, 4>>(fmt::format("JOINTS_{}", set));
        const auto weights = attributes.read<Vec4>(fmt::format("WEIGHTS_{}", set));
        if (joints.empty() || weights.empty()) return;
        std::vector<Influence>& influences = mesh.influences.emplace_back();
        for (std::size_t i = 0; i < std::min(joints.size(), weights.size()); ++i)
            influences.push_back({joints[i], weights[i]});
    }
}

}  // namespace

std::shared_ptr<const Mesh> read_gltf_primitive(GltfFile& file, const Json& primitive) {
    Attributes attributes(file, primitive);
    Mesh mesh{.positions = attributes.read<Vec3>("POSITION"),
              .normals = attributes.read<Vec3>("NORMAL"),
              .texcoords = {attributes.read<Vec2>("TEXCOORD_0"), attributes.read<Vec2>("TEXCOORD_1")}};
    if (mesh.positions.empty()) return nullptr;
    if (!mesh.normals.empty()) mesh.tangents = attributes.read<Vec4>("TANGENT");
    for (const auto& [r, g, b, a] : attributes.read<Vec4>("COLOR_0", {0, 0, 0, 1}))
        mesh.colors.push_back(vertex_color({r, g, b, a}));
    read_influences(attributes, mesh);
    for (const Json& target : member(primitive, "targets")) {
        const auto offsets = [&](const char* name) {
            return target.contains(name) ? file.read<Vec3>(target[name]) : std::vector<Vec3>();
        };
        mesh.morph_targets.push_back({offsets("POSITION"), offsets("NORMAL")});
    }
    set_primitives(mesh, attributes.mode(), attributes.indices(mesh.positions.size()));

    check(mesh);
    drop_unused_vertices(mesh);
    add_normals(mesh, 0);  // The specification asks for flat shading.
    return std::make_shared<Mesh>(std::move(mesh));
}

}  // namespace mural::scene
