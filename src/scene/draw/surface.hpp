#pragma once

#include <mural/scene/renderer.hpp>

#include "scene/draw/store.hpp"

#include <functional>

namespace mural::scene {

/// Texture units. The maps take those below.
enum Unit { map_units = 6, panorama_unit = map_units, blurred_unit, openness_unit, unit_count };

/// Gives what a render-to-texture node has drawn.
using NodeTextures = std::function<const Texture&(NodeId)>;

/// What a mesh has, as far as shading goes.
struct MeshTraits {
    explicit MeshTraits(const Mesh& mesh);

    Primitive primitive;
    bool normals;
    bool colors;
    std::array<bool, 2> texcoords;

    friend auto operator<=>(const MeshTraits&, const MeshTraits&) = default;
};

/// A material on a kind of mesh: the features that its shader needs, and their values.
class Surface {
public:
    /// With no material, the surface is plain.
    Surface(Store& store, const Material* material, MeshTraits mesh, const Look& look,
            const NodeTextures& node_textures);

    [[nodiscard]] const Material& material() const { return material_; }
    [[nodiscard]] Primitive primitive() const { return primitive_; }
    [[nodiscard]] bool blends() const { return material_.alpha_mode == AlphaMode::blend; }
    [[nodiscard]] MeshNeeds needs() const { return needs_; }

    /// `shared_macros` are those of the whole picture. With `widened`, points and lines become rectangles.
    [[nodiscard]] const Program& program(Store& store, const std::string& shared_macros, bool widened) const;
    /// Binds the maps and sets the material's uniforms in `program`, which is in use.
    void apply(const Gl& gl, const Program& program) const;

private:
    void define(bool condition, std::string_view macro);

    Material material_;
    Primitive primitive_;
    MeshNeeds needs_;
    std::string macros_;
    std::array<const Texture*, map_units> textures_{};
};

/// Binds a texture to a unit, which becomes the active one, and sets how it is sampled.
void bind_map(const Gl& gl, int unit, const Texture& texture, std::array<Wrap, 2> wrap, bool smooth = true);

}  // namespace mural::scene
