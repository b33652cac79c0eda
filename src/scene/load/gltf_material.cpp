#include "core/fail.hpp"
#include "scene/load/gltf_file.hpp"
#include "scene/load/uri.hpp"

namespace mural::scene {
namespace {

Wrap wrap_in(const Json& sampler, const char* key) {
    constexpr int clamp_to_edge = 33071;
    constexpr int mirrored_repeat = 33648;
    const int mode = sampler.value(key, 0);
    return mode == clamp_to_edge ? Wrap::clamp : mode == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Color color_in(const Json& object, const char* key) {
    const auto [r, g, b, a] = object.value(key, Vec4{1, 1, 1, 1});
    return {r, g, b, a};
}

/// Takes the gist of extensions without which cloth would be black and a window would hide what is behind it.
void approximate_extensions(const Json& source, Material& material) {
    const Json& specular = extension(source, "KHR_materials_specular");
    if (!specular.contains("specularColorTexture"))
        material.specular_tint = specular.value("specularColorFactor", material.specular_tint);
    for (float& channel : material.specular_tint) channel *= specular.value("specularFactor", 1.0F);
    const Json& sheen = extension(source, "KHR_materials_sheen");
    if (!sheen.contains("sheenColorTexture"))
        material.sheen = sheen.value("sheenColorFactor", material.sheen);

    const float transmission =
        extension(source, "KHR_materials_transmission").value("transmissionFactor", 0.0F);
    if (transmission <= 0 || material.alpha_mode == AlphaMode::mask) return;
    material.alpha_mode = AlphaMode::blend;
    material.base_color.a *= 1 - 0.7F * std::min(transmission, 1.0F);
}

/// Reads materials first and images after, so that only those in use are decoded, and all at once.
class MaterialReader {
public:
    MaterialReader(GltfFile& file, Assets& assets) : file_(file), assets_(assets) {}

    std::shared_ptr<const Material> read(const Json& source) {
        auto material = std::make_shared<Material>();
        read_surface(source, *material);
        read_map(source, "normalTexture", material->normal_map);
        read_map(source, "occlusionTexture", material->occlusion_map);
        read_map(source, "emissiveTexture", material->emissive_map);
        if (source.contains("emissiveTexture")) glowing_.push_back(material.get());
        material->normal_scale = member(source, "normalTexture").value("scale", 1.0F);
        material->occlusion_strength = member(source, "occlusionTexture").value("strength", 1.0F);
        material->emissive = source.value("emissiveFactor", Vec3{});
        for (float& channel : material->emissive)
            channel *= extension(source, "KHR_materials_emissive_strength").value("emissiveStrength", 1.0F);

        const auto mode = source.value("alphaMode", "OPAQUE");
        material->alpha_mode = mode == "BLEND"  ? AlphaMode::blend
                               : mode == "MASK" ? AlphaMode::mask
                                                : AlphaMode::opaque;
        material->alpha_cutoff = source.value("alphaCutoff", material->alpha_cutoff);
        material->double_sided = source.value("doubleSided", false);
        material->unlit = has_extension(source, "KHR_materials_unlit");

        approximate_extensions(source, *material);
        return material;
    }

    void load_images() {
        const std::vector<std::shared_ptr<const Image>> images = assets_.images(sources_);
        for (std::size_t i = 0; i < images.size(); ++i) waiting_[i]->image = images[i];
        // Without the map that says where, all of the surface would glow.
        for (Material* material : glowing_) {
            if (!material->emissive_map) material->emissive = {};
        }
    }

private:
    void read_surface(const Json& source, Material& material) {
        constexpr const char* older_name = "KHR_materials_pbrSpecularGlossiness";
        if (has_extension(source, older_name)) {
            const Json& older = extension(source, older_name);
            material.base_color = color_in(older, "diffuseFactor");
            material.specular_glossiness = {older.value("specularFactor", Vec3{1, 1, 1}),
                                            older.value("glossinessFactor", 1.0F)};
            read_map(older, "diffuseTexture", material.base_color_map);
            read_map(older, "specularGlossinessTexture", material.finish_map);
            return;
        }
        const Json& surface = member(source, "pbrMetallicRoughness");
        material.base_color = color_in(surface, "baseColorFactor");
        material.metallic = surface.value("metallicFactor", 1.0F);
        material.roughness = surface.value("roughnessFactor", 1.0F);
        read_map(surface, "baseColorTexture", material.base_color_map);
        read_map(surface, "metallicRoughnessTexture", material.finish_map);
    }

    void read_map(const Json& holder, const char* key, TextureMap& map) {
        if (!holder.contains(key)) return;
        const Json& use = holder[key];
        const Json& texture = file_.item("textures", use.at("index"));
        if (!texture.contains("source")) return assets_.warn("a texture has no image that mural reads");
        if (texture.contains("sampler")) {
            constexpr int nearest = 9728;
            const Json& sampler = file_.item("samplers", texture["sampler"]);
            map.wrap = {wrap_in(sampler, "wrapS"), wrap_in(sampler, "wrapT")};
            map.smooth = sampler.value("magFilter", 0) != nearest;
        }

        const Json& transform = extension(use, "KHR_texture_transform");
        const Vec2 offset = transform.value("offset", Vec2{0, 0});
        const Vec2 scale = transform.value("scale", Vec2{1, 1});
        const float cosine = std::cos(transform.value("rotation", 0.0F));
        const float sine = std::sin(transform.value("rotation", 0.0F));
        map.transform = {{{cosine * scale[0], sine * scale[1], offset[0]},
                          {-sine * scale[0], cosine * scale[1], offset[1]}}};
        map.texcoord = transform.value("texCoord", use.value("texCoord", 0));
        if (map.texcoord != 0 && map.texcoord != 1) {
            return assets_.warn(fmt::format(
                "a texture is left out, as it uses TEXCOORD_{} and mural has two sets", map.texcoord));
        }
        sources_.push_back(source_of(texture["source"]));
        waiting_.push_back(&map);
    }

    const ImageSource& source_of(const Json& index) {
        const Json& image = file_.item("images", index);
        const auto [entry, is_new] =
            known_.try_emplace(&image, ImageSource{fmt::format("image {}", index.get<int>())});
        ImageSource& source = entry->second;
        if (!is_new) return source;
        if (!image.contains("uri")) {
            source.bytes = file_.view(image.at("bufferView"));
        } else if (std::optional<std::string> held =
                       data_in_uri(image["uri"].get_ref<const std::string&>())) {
            source.bytes = file_.keep(std::move(*held));
        } else {
            source.name = file_name_in(image["uri"]);
        }
        return source;
    }

    GltfFile& file_;
    Assets& assets_;
    std::map<const Json*, ImageSource> known_;
    std::vector<ImageSource> sources_;
    std::vector<TextureMap*> waiting_;
    std::vector<Material*> glowing_;
};

}  // namespace

std::vector<std::shared_ptr<const Material>> read_gltf_materials(GltfFile& file, Assets& assets) {
    MaterialReader reader(file, assets);
    std::vector<std::shared_ptr<const Material>> materials;
    for (const Json& source : member(file.json(), "materials")) materials.push_back(reader.read(source));
    materials.push_back(reader.read(Json::object()));
    reader.load_images();
    return materials;
}

}  // namespace mural::scene
