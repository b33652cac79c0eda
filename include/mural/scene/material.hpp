#pragma once

#include <mural/pixels.hpp>
#include <mural/scene/mesh.hpp>

#include <memory>
#include <optional>

namespace mural::scene {

/// A place in `Scene::nodes`.
using NodeId = std::size_t;

enum class Wrap { repeat, mirror, clamp };

/// A picture on a surface: an image, or what a render-to-texture node draws.
struct TextureMap {
    /// It is uploaded once, so do not change it after it has been drawn.
    std::shared_ptr<const Image> image{};
    std::optional<NodeId> node{};

    std::array<Wrap, 2> wrap{Wrap::repeat, Wrap::repeat};
    /// Without it, enlarged texels are squares.
    bool smooth = true;
    /// Which of the mesh's sets of coordinates to use.
    int texcoord = 0;
    /// Two rows, which take (u, v, 1) to the place in the picture.
    std::array<Vec3, 2> transform{{{1, 0, 0}, {0, 1, 0}}};

    explicit operator bool() const { return image || node; }
};

enum class AlphaMode {
    opaque,
    mask,  ///< Opaque where alpha reaches `alpha_cutoff`, and absent elsewhere.
    blend,
};

/// The older way to describe a surface, which replaces `metallic` and `roughness`.
struct SpecularGlossiness {
    Vec3 specular{1, 1, 1};
    float glossiness = 1;
};

/// glTF's material. Colours are linear, and each map multiplies its factor.
struct Material {
    Color base_color{1, 1, 1, 1};
    float metallic = 0;
    float roughness = 0.5F;
    std::optional<SpecularGlossiness> specular_glossiness{};
    Vec3 emissive{};
    /// Multiplies the 4% of light that a surface which is no metal mirrors.
    Vec3 specular_tint{1, 1, 1};
    /// The colour of a cloth's fuzz, which shows most at grazing angles.
    Vec3 sheen{};

    TextureMap base_color_map{};
    /// Roughness in green and metalness in blue; or sRGB specular colour, with glossiness in alpha.
    TextureMap finish_map{};
    TextureMap normal_map{};
    TextureMap occlusion_map{};
    TextureMap emissive_map{};
    /// Red times alpha multiplies the surface's alpha.
    TextureMap opacity_map{};
    float normal_scale = 1;
    float occlusion_strength = 1;

    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = true;
    /// Shows the base colour as it is, with no light and no tone mapping.
    bool unlit = false;
};

/// The linear colour for an sRGB one, such as a colour picker gives.
Color linear_color(Color srgb);

}  // namespace mural::scene
