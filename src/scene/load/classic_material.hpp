#pragma once

#include "scene/load/assets.hpp"

namespace mural::scene {

struct ClassicMap {
    ImageSource source{};
    TextureMap map{};
};

/// A material as formats before glTF describe it. Colours are sRGB.
struct ClassicMaterial {
    Color diffuse{0.8F, 0.8F, 0.8F};
    Color emissive{};
    float opacity = 1;
    /// Phong's exponent.
    std::optional<float> shininess{};
    std::optional<float> roughness{};
    float metallic = 0;

    ClassicMap diffuse_map{};
    ClassicMap emissive_map{};
    ClassicMap opacity_map{};
    /// A normal map, or a gray one of heights, which is left out.
    ClassicMap bump_map{};
};

/// Loads their images, which are named from the file `base` if not from the model.
std::vector<std::shared_ptr<const Material>> convert_materials(std::span<const ClassicMaterial> materials,
                                                               Assets& assets,
                                                               const std::filesystem::path& base = {});

/// The materials of an MTL file, by name.
std::vector<std::pair<std::string, ClassicMaterial>> read_mtl(std::string_view text);

}  // namespace mural::scene
