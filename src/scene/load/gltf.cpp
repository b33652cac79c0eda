#include "core/fail.hpp"
#include "scene/load/formats.hpp"
#include "scene/load/gltf_file.hpp"
#include "scene/math.hpp"

#include <algorithm>

namespace mural::scene {
namespace {

constexpr std::array<std::string_view, 9> extensions{
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",         "KHR_draco_mesh_compression",
    "KHR_lights_punctual",     "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",     "KHR_mesh_quantization",           "KHR_texture_transform"};

void check_requirements(const Json& json) {
    const Json& version = json.at("asset").at("version");
    if (!version.is_string() || !version.get<std::string>().starts_with('2'))
        fail(ErrorCode::unsupported, "only version 2 of glTF can be read");
    for (const Json& required : member(json, "extensionsRequired")) {
        const auto name = required.get<std::string>();
        if (std::ranges::contains(extensions, name)) continue;
        fail(ErrorCode::unsupported, "it requires the extension {}, which mural lacks", name);
    }
}

Camera camera_of(const Json& source) {
    Camera camera{.orthographic = source.at("type") == "orthographic"};
    const Json& lens = source.at(camera.orthographic ? "orthographic" : "perspective");
    if (camera.orthographic) {
        camera.focal_point[2] =
            -std::abs(lens.at("ymag").get<double>()) / std::tan(glm::radians(camera.view_angle) / 2);
    } else {
        camera.view_angle = glm::degrees(lens.at("yfov").get<double>());
    }
    camera.z_near = lens.value("znear", camera.z_near);
    camera.z_far = lens.value("zfar", camera.z_far);
    return camera;
}

Light light_of(const Json& source) {
    const Json& type = source.at("type");
    const Json& spot = member(source, "spot");
    return {.kind = type == "directional" ? Light::Kind::directional
                    : type == "spot"      ? Light::Kind::spot
                                          : Light::Kind::point,
            .color = source.value("color", Light{}.color),
            .intensity = source.value("intensity", Light{}.intensity),
            .range = source.value("range", Light{}.range),
            .inner_angle = glm::degrees(spot.value("innerConeAngle", 0.0F)),
            .outer_angle = glm::degrees(spot.value("outerConeAngle", glm::quarter_pi<float>()))};
}

class SceneReader {
public:
    SceneReader(GltfFile& file, Assets& assets)
        : file_(file), materials_(read_gltf_materials(file, assets)) {}

    Scene read() {
        const Json& json = file_.json();
        Scene scene;
        std::multimap<int, NodeId> cameras;
        std::set<NodeId> children;
        for (const Json& source : member(json, "nodes")) {
            if (source.contains("camera")) cameras.emplace(source["camera"].get<int>(), scene.nodes.size());
            const Node& node = scene.nodes.emplace_back(read_node(source));
            children.insert(node.children.begin(), node.children.end());
        }
        for (const auto& [index, node] : cameras) scene.cameras.push_back(node);
        for (const Json& source : member(json, "animations"))
            scene.animations.push_back(read_animation(source));

        std::vector<NodeId>& roots = scene.nodes[Scene::root].children;
        if (!member(json, "scenes").empty()) {
            roots = node_ids(member(file_.item("scenes", json.value("scene", 0)), "nodes"));
            return scene;
        }
        for (NodeId node = 1; node < scene.nodes.size(); ++node) {
            if (!children.contains(node)) roots.push_back(node);
        }
        return scene;
    }

private:
    /// An index that is known to be in the list.
    [[nodiscard]] std::size_t checked(const char* list, const Json& index) const {
        static_cast<void>(file_.item(list, index));
        return index.get<std::size_t>();
    }

    /// The scene's root comes before the file's nodes.
    [[nodiscard]] NodeId node_id(const Json& index) const { return checked("nodes", index) + 1; }

    [[nodiscard]] std::vector<NodeId> node_ids(const Json& indices) const {
        std::vector<NodeId> ids;
        for (const Json& index : indices) ids.push_back(node_id(index));
        return ids;
    }

    Node read_node(const Json& source) {
        Node node{.name = source.value("name", ""), .children = node_ids(member(source, "children"))};
        Transform& transform = node.transform;
        transform = {source.value("translation", transform.translation),
                     source.value("rotation", transform.rotation), source.value("scale", transform.scale)};
        if (source.contains("matrix")) transform = {.matrix = source["matrix"].get<MatrixD>()};

        if (source.contains("mesh")) {
            const Json& mesh = file_.item("meshes", source["mesh"]);
            node.parts = parts_of(mesh);
            node.morph_weights = source.value("weights", mesh.value("weights", std::vector<float>()));
            node.instances =
                read_instances(member(extension(source, "EXT_mesh_gpu_instancing"), "attributes"));
        }
        if (source.contains("skin")) node.skin = skin_of(file_.item("skins", source["skin"]));
        if (source.contains("camera")) node.camera = camera_of(file_.item("cameras", source["camera"]));
        if (const Json& use = extension(source, "KHR_lights_punctual"); use.contains("light")) {
            node.light = light_of(extension(file_.json(), "KHR_lights_punctual")
                                      .at("lights")
                                      .at(use["light"].get<std::size_t>()));
        }
        return node;
    }

    const std::vector<Part>& parts_of(const Json& mesh) {
        const auto [entry, is_new] = parts_.try_emplace(&mesh);
        if (!is_new) return entry->second;
        for (const Json& primitive : mesh.at("primitives")) {
            const std::size_t material = primitive.contains("material")
                                             ? checked("materials", primitive["material"])
                                             : materials_.size() - 1;
            entry->second.push_back({read_gltf_primitive(file_, primitive), materials_[material]});
        }
        return entry->second;
    }

    std::shared_ptr<const Skin> skin_of(const Json& source) {
        std::shared_ptr<Skin>& skin = skins_[&source];
        if (skin) return skin;
        skin = std::make_shared<Skin>(Skin{node_ids(source.at("joints"))});
        if (source.contains("inverseBindMatrices"))
            skin->inverse_bind_matrices = file_.read<MatrixD>(source["inverseBindMatrices"]);
        return skin;
    }

    std::vector<MatrixD> read_instances(const Json& attributes) {
        std::vector<Transform> transforms;
        const auto read_field = [&]<typename Row>(const char* name, Row Transform::* field) {
            if (!attributes.contains(name)) return;
            const std::vector<Row> rows = file_.read<Row>(attributes[name]);
            transforms.resize(std::max(transforms.size(), rows.size()));
            for (std::size_t i = 0; i < rows.size(); ++i) transforms[i].*field = rows[i];
        };
        read_field("TRANSLATION", &Transform::translation);
        read_field("ROTATION", &Transform::rotation);
        read_field("SCALE", &Transform::scale);

        std::vector<MatrixD> matrices;
        matrices.reserve(transforms.size());
        for (const Transform& transform : transforms) matrices.push_back(to_array(matrix_of(transform)));
        return matrices;
    }

    Animation read_animation(const Json& source) {
        static const std::map<std::string, Track::Property> properties{
            {"translation", Track::Property::translation},
            {"rotation", Track::Property::rotation},
            {"scale", Track::Property::scale},
            {"weights", Track::Property::morph_weights}};
        Animation animation{source.value("name", "")};
        for (const Json& channel : member(source, "channels")) {
            const Json& target = channel.at("target");
            const auto property = properties.find(target.at("path").get<std::string>());
            if (!target.contains("node") || property == properties.end()) continue;

            const Json& sampler = source.at("samplers").at(channel.at("sampler").get<std::size_t>());
            const auto kind = sampler.value("interpolation", "LINEAR");
            using enum Track::Interpolation;
            animation.tracks.push_back({node_id(target["node"]), property->second,
                                        kind == "STEP"          ? step
                                        : kind == "CUBICSPLINE" ? cubic
                                                                : linear,
                                        file_.read_numbers(sampler.at("input")),
                                        file_.read_numbers(sampler.at("output"))});
        }
        return animation;
    }

    GltfFile& file_;
    std::vector<std::shared_ptr<const Material>> materials_;
    std::map<const Json*, std::vector<Part>> parts_;
    std::map<const Json*, std::shared_ptr<Skin>> skins_;
};

}  // namespace

Scene load_gltf(std::string_view bytes, Assets& assets) try {
    GltfFile file(bytes, assets);
    check_requirements(file.json());
    return SceneReader(file, assets).read();
} catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail(ErrorCode::bad_model, "it is no valid glTF:{}", message.substr(message.find(']') + 1, 300));
}

}  // namespace mural::scene
