#pragma once

#include "scene/draw/draw_list.hpp"

namespace mural::scene {

/// What a shot's pixels are for.
struct Film {
    Size size;
    /// Linear light with no tone mapping, rather than sRGB.
    bool linear = false;
    /// Values need no more precision than a byte has.
    bool bytes = true;
    /// Also write normals and IDs.
    bool layers = false;
};

/// One picture of a scene, ready to be drawn tile by tile. All that it is made from must outlive it.
class Shot {
public:
    /// `top` is the root or a render-to-texture node.
    Shot(Store& store, const Scene& scene, NodeId top, const Camera& camera, const Look& look, Film film,
         const NodeTextures& node_textures);

    [[nodiscard]] MatrixD projection() const { return to_array(lens_.projection()); }

    /// Whether or not the camera sees them.
    [[nodiscard]] std::int64_t triangle_count() const;
    /// Whether the tile shows only the background colour.
    [[nodiscard]] bool is_blank(const Tile& tile) const;
    /// Clears and draws the framebuffer that is bound.
    void draw(const Tile& tile);

private:
    /// What one trip over the draw list draws.
    enum class Purpose { picture, blended_layers, survey };

    void compute_openness();
    void prepare_state(StateGuard& guard) const;
    void draw_sky(const Tile& tile);
    void draw_surfaces(const Tile& tile, Purpose purpose);
    const Program& program_for(const Surface& surface, Purpose purpose, bool widened);
    void set_surroundings(const Program& program) const;
    void set_picture_uniforms(const Program& program, const Tile& tile) const;
    [[nodiscard]] float width_of(Primitive primitive, const Tile& tile) const;
    [[nodiscard]] Window window_for(const Tile& tile) const;

    Store& store_;
    const Look& look_;
    Film film_;
    glm::dmat3 eye_to_scene_;
    glm::dmat3 eye_to_panorama_;
    Stage stage_;
    Lens lens_;
    DrawList list_;
    float point_size_;
    std::vector<Vec4> lamps_;
    std::string macros_;
    std::map<std::tuple<const Surface*, bool, bool>, const Program*> programs_;
    std::optional<Texture> openness_;
};

}  // namespace mural::scene
