// What passes, readback and objects cost beside plain OpenGL.

#include "common/city.hpp"
#include "common/command_line.hpp"
#include "timing.hpp"

#include <mural/mural.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

namespace {

void passes(const mural::Context& context) {
    constexpr mural::Size size{512, 512};
    const example::Shader shader(
        "layout(location = 0) in vec4 position; void main() { gl_Position = position; }",
        "uniform vec3 color; out vec4 result; void main() { result = vec4(color, 1); }");
    const example::Mesh square = example::Mesh::square();
    mural::RenderTarget target(context, {.size = size});
    const GLuint framebuffer = target.framebuffer();
    shader.set("color", glm::vec3(1, 0.5, 0));

    const auto with_pass = [&] {
        {
            const mural::Pass pass(target);
            square.draw();
        }
        glFinish();
    };
    const auto by_hand = [&] {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glViewport(0, 0, size.width, size.height);
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        square.draw();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glFinish();
    };
    const std::vector<double> seconds = bench::race(3000, {with_pass, by_hand});
    fmt::print("a pass with one flat 512 x 512 draw: {:.0f} us, {:+.1f}% on raw GL calls (bar: 5%)\n",
               1e6 * seconds[0], 100 * (seconds[0] / seconds[1] - 1));
}

/// The seconds for a frame through a readback, and through glReadPixels.
std::array<double, 2> race_readback(const mural::Context& context, mural::Size size) {
    const int frames = context.info().hardware ? 30 : 5;
    mural::RenderTarget target(context, {.size = size, .depth = mural::DepthBuffer::none});
    const mural::Pass pass(target);
    mural::Image plain(size, {});
    mural::Readback stream(context, {.any_channel_order = true});

    const auto with_readback = [&] {
        for (int frame = 0; frame < frames; ++frame) {
            glClear(GL_COLOR_BUFFER_BIT);
            if (stream.full()) stream.collect();
            stream.submit();
            while (stream.try_collect()) continue;
        }
        while (stream.pending() > 0) stream.collect();
    };
    const auto by_hand = [&] {
        for (int frame = 0; frame < frames; ++frame) {
            glClear(GL_COLOR_BUFFER_BIT);
            glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, plain.view().data);
        }
    };
    const std::vector<double> seconds = bench::race(9, {with_readback, by_hand});
    return {seconds[0] / frames, seconds[1] / frames};
}

/// Bytes a second from a buffer on the device into one in the host's memory.
double bus_rate() {
    constexpr GLsizeiptr bytes = GLsizeiptr{256} << 20;
    std::array<GLuint, 2> buffers{};
    glGenBuffers(2, buffers.data());
    glBindBuffer(GL_COPY_READ_BUFFER, buffers[0]);
    glBufferStorage(GL_COPY_READ_BUFFER, bytes, nullptr, 0);
    glClearBufferData(GL_COPY_READ_BUFFER, GL_R8, GL_RED, GL_UNSIGNED_BYTE, "x");
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffers[1]);
    constexpr GLbitfield mapping = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glBufferStorage(GL_COPY_WRITE_BUFFER, bytes, nullptr, mapping | GL_CLIENT_STORAGE_BIT);
    glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, bytes, mapping);
    const auto copy = [] {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, bytes);
        glFinish();
    };
    const double seconds = bench::race(9, {copy})[0];
    glDeleteBuffers(2, buffers.data());
    return bytes / seconds;
}

/// Where a buffer happens to lie in the cache changes its speed by a tenth, so each race gets new ones.
void readback(const mural::Context& context, mural::Size size) {
    constexpr int races = 20;
    std::array<double, 2> total{};
    for (int i = 0; i < races; ++i) {
        const auto [own, plain] = race_readback(context, size);
        total = {total[0] + own, total[1] + plain};
    }
    const bool hardware = context.info().hardware;
    fmt::print(
        "clear and read back {} x {}: {:.2f} ms a frame, {:.2f} times as fast as glReadPixels (bar: {})\n",
        size.width, size.height, 1e3 * total[0] / races, total[1] / total[0], hardware ? 2 : 1);
    if (!hardware || context.info().version < 44) return;
    const double rate = 4 * static_cast<double>(size.area()) * races / total[0];
    const double bus = bus_rate();
    fmt::print("  {:.1f} GB/s, {:.0f}% of the bus's {:.1f} GB/s (bar: 80%)\n", rate / 1e9, 100 * rate / bus,
               bus / 1e9);
}

double resident_megabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// The first tenth of the rounds lets the allocators settle.
void churn(const std::string& what, int rounds, const std::function<void()>& round) {
    for (int i = 0; i < rounds / 10; ++i) round();
    const double early = resident_megabytes();
    for (int i = rounds / 10; i < rounds; ++i) round();
    fmt::print("{} rounds of {}: {:.1f} MB after a tenth, {:.1f} MB at the end (bar: flat)\n", rounds, what,
               early, resident_megabytes());
}

}  // namespace

int main() try {
    const mural::Context context = mural::Context::headless();
    passes(context);
    readback(context, {1920, 1080});
    readback(context, {3840, 2160});
    churn("a target, a texture and a readback", 10'000, [&] {
        mural::RenderTarget target(context, {.size = {128, 128}, .samples = 4});
        mural::Texture texture(context, {.size = {128, 128}});
        mural::Readback stream(context, {.transfer = mural::Transfer::buffered});
        mural::read_pixels(context, {target.framebuffer()},
                           texture.lock(mural::LockMode::write_discard).view());
        const mural::Pass pass(target);
        mural::draw_texture(texture, {0, 0, 128, 128});
        stream.submit();
    });
    // A GPU's driver takes tens of milliseconds to make a context.
    churn("a context with a target", context.info().hardware ? 100 : 10'000, [] {
        const mural::Context own = mural::Context::headless();
        mural::RenderTarget target(own, {.size = {128, 128}});
        const mural::Pass pass(target);
    });
} catch (const std::exception& error) {
    return example::report(error);
}
