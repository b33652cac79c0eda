// A table that casts a shadow: one pass draws depth as the sun sees it, and the next samples that.

#include "common/command_line.hpp"
#include "common/graphics.hpp"

#include <mural/mural.hpp>

namespace {

constexpr const char* sunlit = R"(
    in vec3 place, normal;
    uniform vec3 color, toward_sun;
    uniform mat4 to_sun;
    uniform sampler2D sun_depth;
    out vec4 result;
    void main() {
        vec3 seen = (to_sun * vec4(place, 1)).xyz * 0.5 + 0.5;
        float lit = step(seen.z - 0.002, texture(sun_depth, seen.xy).r);
        result = vec4(color * (0.35 + 0.65 * lit * max(dot(normalize(normal), toward_sun), 0.0)), 1);
    })";

void draw_scene(const example::Shader& shader, const example::Mesh& cube, const glm::mat4& projection,
                const glm::mat4& view) {
    const auto box = [&](glm::vec3 centre, glm::vec3 half_size, glm::vec3 color) {
        shader.set("model", glm::scale(glm::translate(glm::mat4(1), centre), half_size));
        shader.set("color", color);
        cube.draw();
    };
    const glm::vec3 wood(0.9F, 0.5F, 0.2F);
    shader.set("projection", projection);
    shader.set("view", view);
    box({0, -0.1F, 0}, {3, 0.1F, 3}, {1, 1, 1});
    box({0, 1.5F, 0}, {1, 0.06F, 1}, wood);
    for (const float x : {-0.85F, 0.85F}) {
        for (const float z : {-0.85F, 0.85F}) box({x, 0.75F, z}, {0.07F, 0.75F, 0.07F}, wood);
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, {1200, 900});
    const mural::Context context = mural::Context::headless();
    const example::Mesh cube = example::Mesh::cube();
    const example::Shader depth_only(example::world_vertices, "void main() {}");
    const example::Shader shaded(example::world_vertices, sunlit);
    glEnable(GL_DEPTH_TEST);

    const glm::vec3 up(0, 1, 0);
    const glm::vec3 toward_sun = glm::normalize(glm::vec3(-2, 4, 1));
    const glm::mat4 sun_projection = glm::ortho(-4.5F, 4.5F, -4.5F, 4.5F, 0.0F, 20.0F);
    const glm::mat4 sun_view = glm::lookAt(10.0F * toward_sun, glm::vec3(0), up);

    mural::RenderTarget shadow(context,
                               {.size = {2048, 2048}, .colors = {}, .depth = mural::DepthBuffer::texture});
    {
        const mural::Pass pass(shadow);
        draw_scene(depth_only, cube, sun_projection, sun_view);
    }

    mural::RenderTarget screen(context, {.size = command.size, .samples = 4});
    const mural::Pass pass(screen, {.color = mural::Color{0.4F, 0.6F, 0.8F}});
    const mural::TextureBinding binding = shadow.depth().bind(1);
    shaded.set("sun_depth", 1);
    shaded.set("to_sun", sun_projection * sun_view);
    shaded.set("toward_sun", toward_sun);
    draw_scene(shaded, cube, glm::perspective(0.7F, static_cast<float>(command.size.aspect()), 1.0F, 30.0F),
               glm::lookAt(glm::vec3(3, 4, 8), glm::vec3(0), up));
    mural::screenshot(context, command.output);
} catch (const std::exception& error) {
    return example::report(error);
}
