#include "driver.hpp"

#include "core/text.hpp"
#include "platform/native_context.hpp"
#ifndef _WIN32
#include "platform/x11.hpp"
#endif

#include <cstdlib>

namespace mural {

std::ostream& operator<<(std::ostream& out, Size size) {
    return out << size.width << " x " << size.height;
}

std::ostream& operator<<(std::ostream& out, Rect rect) {
    return out << rect.size() << " at (" << rect.x << ", " << rect.y << ")";
}

}  // namespace mural

namespace mural::test {
namespace {

/// On a machine with a GPU, the selector that keeps a run on Mesa's software drivers.
std::string software_device() {
    const std::vector<Device> best_first = match_devices(native_devices(), "");
    const bool has_both = !best_first.empty() && best_first.front().hardware && !best_first.back().hardware;
    return has_both ? std::to_string(best_first.back().index) : "";
}

}  // namespace

const Driver& driver() {
    static constexpr std::array<Driver, 16> drivers{{
        {},
        {"best_compatibility", Backend::automatic, Api::compatibility},
        {"best_gles", Backend::automatic, Api::es},
        {"best_glx", Backend::glx, Api::compatibility},
        {"llvmpipe_egl", Backend::egl, Api::core, "llvmpipe"},
        {"llvmpipe_glx", Backend::glx, Api::compatibility, "llvmpipe"},
        {"softpipe", Backend::egl, Api::core, "softpipe"},
        {"zink", Backend::egl, Api::core, "zink"},
        {"zink_as_gpu", Backend::egl, Api::core, "pretend-GPU"},
        {"gles", Backend::egl, Api::es, "llvmpipe"},
        {"gles_3_0", Backend::egl, Api::es, "llvmpipe", 30},
        {"2_1", Backend::egl, Api::compatibility, "llvmpipe", 21},
        {"3_1", Backend::egl, Api::compatibility, "llvmpipe", 31},
        {"wgl", Backend::wgl, Api::core, "llvmpipe"},
        {"wgl_legacy", Backend::wgl, Api::compatibility, "llvmpipe"},
        {"wgl_2_1", Backend::wgl, Api::compatibility, "llvmpipe", 21},
    }};
    const std::string name = or_empty(std::getenv("MURAL_TEST_DRIVER"));
    for (const Driver& known : drivers) {
        if (known.name == name) return known;
    }
    throw std::invalid_argument("MURAL_TEST_DRIVER names no known driver: " + name);
}

ContextOptions on_driver(ContextOptions options) {
#ifndef _WIN32
    if (driver().backend == Backend::glx) {
        // An X server restarts when its last client leaves, and turns new ones away meanwhile.
        static const auto keep_alive = x11::open_display();
    }
#endif
    options.backend = driver().backend;
    options.api = driver().api;
    if (options.backend == Backend::egl) options.device = software_device();
    return options;
}

void GlTest::TearDown() {
    const ScopedCurrent current(context);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

bool GlTest::is_modern() const {
    return context.info().api == Api::es || context.info().version >= 33;
}

bool GlTest::has_16_bit_color() const {
    return context.info().api != Api::es || context.has_extension("GL_EXT_texture_norm16");
}

int gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

Rect gl_rect(GLenum name) {
    std::array<GLint, 4> box{};
    glGetIntegerv(name, box.data());
    return {box[0], box[1], box[2], box[3]};
}

testing::AssertionResult throws(ErrorCode code, std::string_view words, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        if (error.code() == code && std::string_view(error.what()).contains(words)) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure()
               << "it threw code " << static_cast<int>(error.code()) << ": " << error.what();
    }
    return testing::AssertionFailure() << "it threw nothing";
}

}  // namespace mural::test
