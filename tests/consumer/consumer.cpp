// A user's program: it draws the built-in scene to the file that its argument names.

#include <mural/scene.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    namespace scene = mural::scene;
    const mural::Context context = mural::Context::headless();
    const scene::Scene model = scene::built_in_scene();
    const mural::Size size{160, 100};
    scene::Renderer(context).render(model, scene::frame(model, {}, size.aspect()), {}, argv[argc - 1],
                                    {.size = size, .samples = 4});
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
