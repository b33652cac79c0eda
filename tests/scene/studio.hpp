#pragma once

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/pictures.hpp"

#include <mural/scene.hpp>

namespace mural::test {

using namespace scene;

inline constexpr Rgba red{255, 0, 0, 255};
inline constexpr Rgba green{0, 255, 0, 255};
inline constexpr Rgba blue{0, 0, 255, 255};
inline constexpr Rgba white{255, 255, 255, 255};
inline constexpr Rgba backdrop{51, 51, 51, 255};

/// Looks down -Z at the square from (-1, -1) to (1, 1).
inline constexpr Camera head_on{
    .position = {0, 0, 1}, .focal_point = {0, 0, 0}, .view_angle = 90, .orthographic = true};

/// The corners of that square, as two triangles.
inline const std::vector<Point> square{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0},
                                       {-1, -1, 0}, {1, 1, 0},  {-1, 1, 0}};

Renderer& renderer();
Image draw(const Scene& scene, const Camera& camera = head_on, const Look& look = {},
           const RenderOptions& options = {.size = {64, 64}});
/// With the default camera.
Image draw_framed(const Scene& scene, Size size = {64, 64});

Part part_of(Mesh mesh, const Material& material);
Scene scene_of(Mesh mesh, const Material& material);
Material unlit(Color color);
/// Red and green above blue and white, each `side` texels across.
std::shared_ptr<Image> four_colors(int side = 8);
/// The colours in the middle of each quarter, in reading order.
std::array<Rgba, 4> quarters(const Image& image);
/// Which of red, green and blue is strongest: 'r', 'g' or 'b', or '-' for a gray.
char hue(Rgba color);
std::string hues(const Image& image);

/// Loads a file with this content, from a folder that holds nothing else.
Scene load_text(const std::string& name, std::string_view content);
/// The corners of all that a scene draws, in its coordinates.
std::vector<Point> corners_of(const Scene& scene, Primitive primitive = Primitive::triangles);

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace mural::test
