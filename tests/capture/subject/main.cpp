// Usage: capture_subject scene=NAME [NAME=VALUE...]
//
//   surface           pbuffer, glx or egl
//   profile           core or es, with EGL
//   samples, buffers  of the surface
//   zoom              times the usual size
//   frames            how many; 0 is no end
//   idle, thread      1: a frame only for each expose event; draw on a second thread
//   report            print pixels and state from this frame on
//   save              the last frame, as a file
//   status            to end with

#include "stage.hpp"

#include <mural/image_file.hpp>

#include <cstdio>
#include <future>
#include <thread>

namespace subject {
namespace {

void report(const mural::Image& frame) {
    std::printf("error %x\n", glGetError());
    const std::string_view bytes(reinterpret_cast<const char*>(frame.view().data), frame.size().area() * 4);
    std::printf("pixels %zx\n", std::hash<std::string_view>()(bytes));
    // Every name that OpenGL has lies in these ranges. Those that are no state give an error, and no value.
    for (const auto& [first, last] :
         {std::pair(0x0B00, 0x0E00), std::pair(0x2A00, 0x4010), std::pair(0x8000, 0x9400)}) {
        for (int name = first; name < last; ++name) {
            // Time and free memory move by themselves.
            if (name == GL_TIMESTAMP ||
                (name >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX &&
                 name <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX) ||
                (name >= GL_VBO_FREE_MEMORY_ATI && name <= GL_RENDERBUFFER_FREE_MEMORY_ATI))
                continue;
            std::array<float, 1024> values{};
            glGetFloatv(name, values.data());
            if (glGetError() != GL_NO_ERROR) continue;
            std::printf("%x:", name);
            for (int i = 0; i < 16; ++i) std::printf(" %g", values.at(i));
            std::puts("");
        }
    }
    float bias = 0;
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, &bias);
    std::printf("bias %g", bias);
    glGetTexEnvfv(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, &bias);
    std::printf(" %g, error %x\n", bias, glGetError());
}

int run(const Options& options) {
    const int zoom = options.number("zoom", 1);
    const mural::Size size = usual_size * zoom;
    const std::unique_ptr<Surface> surface = open_surface(options, size);
    const Stage stage{options, *surface, size, zoom};
    Scenes scenes = fixed_function_scenes();
    scenes.merge(shader_scenes());
    scenes.merge(framebuffer_scenes());
    const Painter paint = scenes.at(options.text("scene", "shaders"))(stage);

    const int frames = options.number("frames", 3);
    for (int frame = 1; frames == 0 || frame <= frames; ++frame) {
        paint(frame);
        if (frame >= options.number("report", INT32_MAX)) report(read_frame(size));
        if (frame == frames && !options.text("save").empty())
            mural::write_image(options.text("save"), read_frame(size).view().flipped());
        surface->show_frame();
        if (frames == 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (options.number("idle") != 0) surface->wait_for_expose();
    }
    std::puts("the subject has drawn all its frames");
    return options.number("status");
}

}  // namespace
}  // namespace subject

extern "C" int subject_main(int argc, char** argv) try {
    const subject::Options options(argc, argv);
    return std::async(options.number("thread") != 0 ? std::launch::async : std::launch::deferred,
                      subject::run, options)
        .get();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return dynamic_cast<const subject::Lacking*>(&error) != nullptr ? subject::Lacking::status : 1;
}
