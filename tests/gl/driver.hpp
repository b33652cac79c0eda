#pragma once

#include <mural/mural.hpp>

#include "support/files.hpp"
#include "support/pictures.hpp"

#ifdef _WIN32
#include <windows_gl.hpp>
#endif
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include <gtest/gtest.h>

#include <ostream>

namespace mural {

std::ostream& operator<<(std::ostream& out, Size size);
std::ostream& operator<<(std::ostream& out, Rect rect);

}  // namespace mural

namespace mural::test {

/// What `MURAL_TEST_DRIVER` names. Without it, the tests run on the machine's best driver.
struct Driver {
    std::string_view name{};
    Backend backend = Backend::automatic;
    Api api = Api::core;
    std::string_view renderer{};  ///< How the renderer's name begins.
    int version = 0;              ///< 0 for any.
};

const Driver& driver();

/// `options`, with the back end, the API and the device of this run's driver.
ContextOptions on_driver(ContextOptions options = {});

/// Gives each test a fresh context, and fails it if a GL error is left there.
class GlTest : public testing::Test {
protected:
    void TearDown() override;

    /// Whether it has GLSL 3.30 or GLSL ES 3.00, and with that integer and float attachments.
    [[nodiscard]] bool is_modern() const;
    [[nodiscard]] bool has_16_bit_color() const;

    Context context = Context::headless(on_driver());
    TempFolder folder;
};

int gl_integer(GLenum name);
Rect gl_rect(GLenum name);

/// Unlike a matcher, it calls `action` only once, which matters when that changes an object.
testing::AssertionResult throws(ErrorCode code, std::string_view words, const std::function<void()>& action);

}  // namespace mural::test

#define SKIP_UNLESS(condition, reason) \
    if (!(condition)) GTEST_SKIP() << (reason)
#define NEEDS_MULTISAMPLING() SKIP_UNLESS(context.info().max_samples >= 4, "the driver has no multisampling")
#define NEEDS_MODERN_GL() SKIP_UNLESS(is_modern(), "the context is older than OpenGL 3.3")

/// `code` is a `mural::ErrorCode`'s name, and the message must hold `words`.
#define EXPECT_FAILS(code, words, ...) \
    EXPECT_TRUE(                       \
        ::mural::test::throws(::mural::ErrorCode::code, words, [&] { static_cast<void>(__VA_ARGS__); }))
