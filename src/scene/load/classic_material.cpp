#include "scene/load/classic_material.hpp"

#include <cmath>

namespace mural::scene {
namespace {

constexpr std::array<std::pair<ClassicMap ClassicMaterial::*, TextureMap Material::*>, 4> maps{{
    {&ClassicMaterial::diffuse_map, &Material::base_color_map},
    {&ClassicMaterial::emissive_map, &Material::emissive_map},
    {&ClassicMaterial::opacity_map, &Material::opacity_map},
    {&ClassicMaterial::bump_map, &Material::normal_map},
}};

/// A normal map is mostly blue.
bool holds_normals(const Image& image) {
    if (image.format().sample != Sample::u8) return false;
    const Size size = image.size();
    std::int64_t excess = 0;
    for (int y = 0; y < size.height; ++y) {
        const std::uint8_t* pixel = image.view().pixel(y % size.width, y);
        excess += pixel[2] - pixel[0];
    }
    return excess > std::int64_t{32} * size.height;
}

void set_factors(const ClassicMaterial& classic, Material& material) {
    // Exporters write black, gray or anything beside a texture, and mean the texture alone.
    if (!material.base_color_map) material.base_color = linear_color(classic.diffuse);
    const Color glow = linear_color(classic.emissive);
    material.emissive = material.emissive_map ? Vec3{1, 1, 1} : Vec3{glow.r, glow.g, glow.b};
    if (!material.emissive_map && !classic.emissive_map.source.name.empty()) material.emissive = {};
    material.metallic = std::clamp(classic.metallic, 0.0F, 1.0F);
    if (classic.shininess)
        material.roughness = std::min(std::pow(2 / (std::max(*classic.shininess, 0.0F) + 2), 0.25F), 0.8F);
    material.roughness = std::clamp(classic.roughness.value_or(material.roughness), 0.0F, 1.0F);
    if (material.normal_map && !holds_normals(*material.normal_map.image)) material.normal_map = {};

    if (material.opacity_map) material.alpha_mode = AlphaMode::mask;
    if (material.opacity_map.image == material.base_color_map.image) material.opacity_map = {};
    // Exporters disagree on which end of the scale is clear, and none means a material to be invisible.
    const bool see_through = classic.opacity > 0 && classic.opacity < 1;
    material.base_color.a = see_through ? classic.opacity : 1;
    if (see_through) material.alpha_mode = AlphaMode::blend;
}

}  // namespace

std::vector<std::shared_ptr<const Material>> convert_materials(std::span<const ClassicMaterial> materials,
                                                               Assets& assets,
                                                               const std::filesystem::path& base) {
    std::vector<ImageSource> sources;
    for (const ClassicMaterial& classic : materials) {
        for (const auto& [from, to] : maps) sources.push_back((classic.*from).source);
    }
    const std::vector<std::shared_ptr<const Image>> images = assets.images(sources, base);

    std::vector<std::shared_ptr<const Material>> converted;
    auto image = images.begin();
    for (const ClassicMaterial& classic : materials) {
        Material material;
        for (const auto& [from, to] : maps) {
            material.*to = (classic.*from).map;
            (material.*to).image = *image++;
        }
        set_factors(classic, material);
        converted.push_back(std::make_shared<Material>(std::move(material)));
    }
    return converted;
}

}  // namespace mural::scene
