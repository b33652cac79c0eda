#include <mural/scene/shapes.hpp>

#include "scene/lathe.hpp"
#include "scene/mesh_tools.hpp"

#include <complex>

namespace mural::scene {
namespace {

constexpr float tray_radius = 2.4F;
/// As a share of the tray's radius. Such a bead is ten pixels across in a picture 32,768 wide.
constexpr double smallest_bead = 1.0 / 3000;

/// A circle as its bend, which is 1 over its radius, and its centre times that.
struct Circle {
    double bend;
    std::complex<double> bent_centre;

    [[nodiscard]] float radius() const { return tray_radius / static_cast<float>(bend); }
    [[nodiscard]] glm::vec3 centre() const {
        return radius() * glm::vec3(bent_centre.real(), 0, bent_centre.imag());
    }
};

struct Bead {
    Circle circle;
    int generation;
};

/// Puts `inside` into the gap between three circles that touch, and fills the three gaps that this leaves:
/// an Apollonian gasket.
void fill_gap(std::vector<Bead>& beads, const std::array<Circle, 3>& around, const Circle& inside,
              int generation) {
    if (inside.bend * smallest_bead > 1) return;
    beads.push_back({inside, generation});
    for (std::size_t i = 0; i < around.size(); ++i) {
        const Circle& a = around[(i + 1) % 3];
        const Circle& b = around[(i + 2) % 3];
        const Circle next{2 * (a.bend + b.bend + inside.bend) - around[i].bend,
                          2.0 * (a.bent_centre + b.bent_centre + inside.bent_centre) - around[i].bent_centre};
        fill_gap(beads, {a, b, inside}, next, generation + 1);
    }
}

/// A circle in the middle, for the teapot, with eight more around it and a gasket in every gap.
std::vector<Bead> beads_of_tray() {
    constexpr int ring = 8;
    const double sine = std::sin(glm::pi<double>() / ring);
    const double middle_radius = (1 - sine) / (1 + sine);
    const auto outer = [&](int index) {
        const double bend = 2 / (1 - middle_radius);
        return Circle{bend, std::polar(bend * (1 + middle_radius) / 2, glm::two_pi<double>() * index / ring)};
    };

    std::vector<Bead> beads;
    for (int index = 0; index < ring; ++index) {
        const Circle one = outer(index);
        const Circle next = outer(index + 1);
        beads.push_back({one, 0});
        for (const Circle& wall : {Circle{-1, 0}, Circle{1 / middle_radius, 0}}) {
            // Descartes's theorem gives the circle that touches all three.
            const double bend = one.bend + next.bend + wall.bend +
                                2 * std::sqrt(one.bend * next.bend + wall.bend * (one.bend + next.bend));
            const double from_middle = wall.bend < 0 ? 1 - 1 / bend : middle_radius + 1 / bend;
            fill_gap(
                beads, {one, next, wall},
                {bend, std::polar(1.0, glm::two_pi<double>() * (index + 0.5) / ring) * (bend * from_middle)},
                1);
        }
    }
    return beads;
}

Mesh bead_mesh() {
    constexpr std::array<Color, 5> glazes{{{0.1F, 0.33F, 0.52F},
                                           {0.96F, 0.74F, 0.28F},
                                           {0.85F, 0.33F, 0.22F},
                                           {0.2F, 0.63F, 0.6F},
                                           {0.95F, 0.92F, 0.84F}}};
    Mesh mesh;
    for (const auto& [circle, generation] : beads_of_tray()) {
        const float radius = 0.97F * circle.radius();
        // Every outline is equally close to a circle.
        const int segments = 4 * static_cast<int>(2 + 60 * std::sqrt(radius));
        const float flatness = 1 / (1 + 7 * radius);
        std::vector<glm::vec2> profile;
        for (int ring = 0, rings = segments / 6 + 1; ring <= rings; ++ring) {
            const float angle = glm::half_pi<float>() * static_cast<float>(ring) / static_cast<float>(rings);
            profile.emplace_back(radius * std::cos(angle), radius * flatness * std::sin(angle));
        }
        add_lathed(mesh, profile, segments, circle.centre());
        for (std::size_t i = mesh.normals.size(); i < mesh.positions.size(); ++i) {
            const glm::vec3 outward = to_glm(mesh.positions[i]) - circle.centre();
            mesh.normals.push_back(to_array(glm::normalize(outward / glm::vec3(1, flatness * flatness, 1))));
        }
        mesh.colors.resize(mesh.positions.size(),
                           vertex_color(linear_color(glazes.at(generation % glazes.size()))));
    }
    return mesh;
}

Part part(Mesh mesh, Material material) {
    return {std::make_shared<Mesh>(std::move(mesh)), std::make_shared<Material>(std::move(material))};
}

Mesh lathed(const std::vector<glm::vec2>& profile, int segments) {
    Mesh mesh;
    add_lathed(mesh, profile, segments);
    add_normals(mesh);
    return mesh;
}

}  // namespace

Scene built_in_scene() {
    const Material brass{.base_color = linear_color({0.93F, 0.76F, 0.45F}), .metallic = 1, .roughness = 0.3F};
    const Material slate{.base_color = linear_color({0.13F, 0.15F, 0.19F}), .roughness = 0.7F};
    const Part pot = part(teapot(), {.base_color = linear_color({0.94F, 0.92F, 0.87F}), .roughness = 0.2F});
    constexpr float edge = tray_radius;
    const std::vector<glm::vec2> rim{{edge, -0.1},
                                     {edge + 0.16, -0.1},
                                     {edge + 0.16, 0.06},
                                     {edge + 0.07, 0.06},
                                     {edge + 0.02, 0.06},
                                     {edge, 0.03},
                                     {edge, 0}};

    Scene scene;
    scene.add({.name = "teapot", .transform = {.scale = {1.35, 1.35, 1.35}}, .parts = {pot}});
    scene.add({.name = "tray",
               .parts = {part(lathed({{edge, 0}, {0, 0}}, 720), slate),
                         part(lathed(along_curves(rim, 12), 720), brass)}});
    scene.add({.name = "beads", .parts = {part(bead_mesh(), {.roughness = 0.25F, .double_sided = false})}});

    const Camera side_view{.position = {0, 1.6, 4.4}, .focal_point = {0, 0.47, 0}, .view_angle = 21};
    const NodeId portrait =
        scene.add({.name = "portrait", .render_to_texture = RenderToTexture{side_view, {320, 240}}});
    scene.add({.parts = {{pot.mesh, std::make_shared<Material>(brass)}}}, portrait);
    const Part picture = part(rectangle(1.28F, 0.96F),
                              {.base_color_map = {.node = portrait, .wrap = {Wrap::clamp, Wrap::clamp}},
                               .alpha_mode = AlphaMode::blend,
                               .unlit = true});

    const Part post =
        part(lathed({{0.1, 0.1}, {0.02, 0.16}, {0.02, 0.2}, {0.02, 0.85}, {0, 0.85}}, 48), brass);
    const NodeId easel =
        scene.add({.name = "easel",
                   .transform = {.translation = {-1.73, 0, 0}, .rotation = rotation_about({0, 1, 0}, 62)},
                   .parts = {post}});
    const NodeId board = scene.add(
        {.name = "rectangle",
         .transform = {.translation = {0, 1.32, 0.03}},
         .parts = {part(rectangle(1.4F, 1.08F), {.base_color = linear_color({0.1F, 0.33F, 0.52F})})}},
        easel);
    scene.add({.transform = {.translation = {0, 0, 0.01}}, .parts = {picture}}, board);
    const NodeId mast =
        scene.add({.name = "mast", .transform = {.translation = {0, 0, -1.73}}, .parts = {post}});
    scene.add({.name = "billboard",
               .transform = {.translation = {0, 1.19, 0}},
               .parts = {picture},
               .billboard = true},
              mast);
    return scene;
}

}  // namespace mural::scene
