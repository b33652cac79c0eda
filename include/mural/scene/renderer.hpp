#pragma once

#include <mural/render_image.hpp>
#include <mural/scene/graph.hpp>

namespace mural::scene {

/// How a scene is shown. Lengths are in the pixels of a draft, whose shorter side has `draft_side` of
/// them, so that a picture looks the same at any size.
struct Look {
    /// sRGB. With an alpha below 1, the picture has an alpha channel.
    Color background{0.2F, 0.2F, 0.2F};
    /// sRGB. Replaces the base colour of every material; maps and vertex colours still multiply it.
    std::optional<Color> color{};
    /// An equirectangular picture that lights the scene instead of the built-in studio.
    std::shared_ptr<const Image> environment{};
    /// Show the environment behind the scene.
    bool skybox = false;
    bool ambient_occlusion = false;
    /// Draw the sides of polygons on them.
    bool edges = false;
    float line_width = 1.5F;
    /// If empty, points are as large as closes the gaps between them.
    std::optional<float> point_size{};
};

/// Draws scenes. It keeps shaders between pictures, and meshes and images for as long as they live.
/// It needs desktop OpenGL 3.3, and its context must be current for every call.
class Renderer {
public:
    /// Throws `unsupported` for an older context.
    explicit Renderer(const Context& context);
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    ~Renderer();

    /// `render_image` for a scene. It sets `alpha` and `layers.projection` itself. Float pictures hold linear
    /// light with no tone mapping. Normals are in the scene's coordinates, and IDs count what is drawn
    /// from 1. On llvmpipe, `supersample = 2` takes the place of `samples` for dense meshes, as it is faster.
    /// Also throws `bad_model` for a cycle or a damaged mesh, and `invalid_argument` for an impossible
    /// camera.
    RenderReport render(const Scene& scene, const Camera& camera, const Look& look,
                        const Destination& destination, RenderOptions options);

    /// Clears and draws the framebuffer that is bound, such as a window's, which has this size.
    void draw(const Scene& scene, const Camera& camera, const Look& look, Size size);

private:
    struct State;
    [[nodiscard]] State& ready_state(const Look& look) const;

    std::unique_ptr<State> state_;
};

}  // namespace mural::scene
