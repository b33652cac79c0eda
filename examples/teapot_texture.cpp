// Renders a teapot to a mipmapped texture, and shows that on ever smaller rectangles.

#include "common/command_line.hpp"
#include "common/graphics.hpp"

#include <mural/mural.hpp>
#include <mural/scene/shapes.hpp>

namespace {

constexpr const char* copper = R"(
    in vec3 place, normal;
    out vec4 result;
    void main() {
        float light = max(dot(normalize(normal), normalize(vec3(-1, 2, 3))), 0.0);
        result = vec4(vec3(0.9, 0.45, 0.2) * (0.3 + 0.7 * light) + 0.4 * pow(light, 40.0), 1);
    })";

void draw_teapot() {
    const auto teapot = mural::scene::teapot();
    const example::Shader shader(example::world_vertices, copper);
    shader.set("projection", glm::perspective(0.6F, 1.0F, 1.0F, 10.0F));
    shader.set("view", glm::lookAt(glm::vec3(0, 1.8F, 3.6F), {0.06F, 0.45F, 0}, {0, 1, 0}));
    shader.set("model", glm::mat4(1));
    glEnable(GL_DEPTH_TEST);
    example::Mesh(teapot.positions, teapot.normals, teapot.indices).draw();
}

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {1024, 512});
    const mural::Context context = mural::Context::headless();

    mural::RenderTarget picture(context, {.size = {512, 512}, .samples = 4, .mipmaps = true});
    {
        const mural::Pass pass(picture, {.color = mural::Color{0.9F, 0.9F, 0.8F}});
        draw_teapot();
    }

    mural::RenderTarget screen(context, {.size = command.size});
    const mural::Pass pass(screen, {.color = mural::Color{0.2F, 0.2F, 0.2F}});
    for (int x = 0, side = command.size.height; side >= 4; x += side, side /= 2) {
        mural::draw_texture(picture.color(), {x, 0, side, side});
    }
    mural::screenshot(context, command.output);
} catch (const std::exception& error) {
    return example::report(error);
}
