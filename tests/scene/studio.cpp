#include "studio.hpp"

#include "scene/stage.hpp"

namespace mural::test {

Renderer& renderer() {
    static const Context context = Context::headless();
    static Renderer shared(context);
    return shared;
}

Image draw(const Scene& scene, const Camera& camera, const Look& look, const RenderOptions& options) {
    MemorySink sink(output_size(options), {.alpha = Alpha::straight});
    renderer().render(scene, camera, look, sink, options);
    return std::move(sink).image();
}

Image draw_framed(const Scene& scene, Size size) {
    return draw(scene, frame(scene, {}, size.aspect()), {}, {.size = size});
}

Part part_of(Mesh mesh, const Material& material) {
    return {std::make_shared<Mesh>(std::move(mesh)), std::make_shared<Material>(material)};
}

Scene scene_of(Mesh mesh, const Material& material) {
    Scene scene;
    scene.add({.parts = {part_of(std::move(mesh), material)}});
    return scene;
}

Material unlit(Color color) {
    return {
        .base_color = color, .alpha_mode = color.a < 1 ? AlphaMode::blend : AlphaMode::opaque, .unlit = true};
}

std::shared_ptr<Image> four_colors(int side) {
    auto image = std::make_shared<Image>(Size{2 * side, 2 * side}, PixelFormat{Channels::rgb});
    for (int y = 0; y < 2 * side; ++y) {
        for (int x = 0; x < 2 * side; ++x)
            std::copy_n(std::array{red, green, blue, white}[x / side + y / side * 2].begin(), 3,
                        image->view().pixel(x, y));
    }
    return image;
}

std::array<Rgba, 4> quarters(const Image& image) {
    std::array<Rgba, 4> colors;
    for (int i = 0; i < 4; ++i)
        colors[i] = pixel_at(image.view(), image.size().width * (1 + i % 2 * 2) / 4,
                             image.size().height * (1 + i / 2 * 2) / 4);
    return colors;
}

char hue(Rgba color) {
    const auto [least, most] = std::minmax_element(color.begin(), color.begin() + 3);
    return *most - *least < 50 ? '-' : "rgb"[most - color.begin()];
}

std::string hues(const Image& image) {
    std::string letters;
    for (const Rgba& color : quarters(image)) letters += hue(color);
    return letters;
}

Scene load_text(const std::string& name, std::string_view content) {
    return load(TempFolder().write(name, content));
}

std::vector<Point> corners_of(const Scene& scene, Primitive primitive) {
    std::vector<Point> corners;
    const Stage stage(scene, Scene::root);
    for (const Stage::Item& item : stage.items) {
        if (item.mesh->primitive != primitive) continue;
        for (const std::uint32_t index : item.mesh->indices)
            corners.push_back(
                to_array(glm::dvec3(item.world * glm::dvec4(to_glm(item.mesh->positions[index]), 1))));
    }
    return corners;
}

}  // namespace mural::test
