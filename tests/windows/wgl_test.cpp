// What is particular to WGL. The tests in tests/gl prove the rest.

#include "gl/drawing.hpp"
#include "gl/texture_state.hpp"
#include "platform/win32.hpp"

#include <future>

namespace mural::test {
namespace {

using Wgl = GlTest;

TEST_F(Wgl, AnImpossibleRequestIsRefusedByName) {
    EXPECT_FAILS(no_driver, "WGL: its driver has no OpenGL core 9.9", Context::headless({.version = 99}));
    EXPECT_FAILS(no_surface_format, "99 depth",
                 Context::headless({.format = {.required = {.depth_bits = 99}}}));
    EXPECT_FAILS(too_large, "limit", Context::headless({.surface = {100'000, 100'000}}));
    EXPECT_FAILS(unsupported, "EGL is not available", Context::headless({.backend = Backend::egl}));
    EXPECT_FAILS(unsupported, "graphics settings", Context::headless({.device = "0"}));
    EXPECT_TRUE(list_devices().empty());
    EXPECT_TRUE(context.is_current());
}

TEST_F(Wgl, APbufferIsBoundAsItsTextureWithOrWithoutMipmaps) {
    for (const bool mipmaps : {false, true}) {
        RenderTarget target(context, {.size = {8, 8}, .mipmaps = mipmaps, .kind = TargetKind::pbuffer});
        for (const Size size : {Size{8, 8}, {16, 16}}) {
            target.resize(size);
            for (const Color color : {red, green}) {
                {
                    const Pass pass(target, {.color = black});
                    fill({0, 0, size.width, size.height / 2}, color);
                }
                EXPECT_TRUE(target.color().state()->is_pbuffer);
                EXPECT_EQ(texel(target.color(), 0, 0), bytes_of(color));
                const Rgba half = bytes_of({color.r / 2, color.g / 2, 0});
                EXPECT_TRUE(!mipmaps || near(texel(target.color(), 0, 0, target.color().levels() - 1), half));
            }
        }
    }
}

TEST_F(Wgl, AHeadlessContextOutlivesTheThreadThatMadeIt) {
    Context made = std::async(std::launch::async, [] {
                       return Context::headless(on_driver({.make_current = false}));
                   }).get();
    made.make_current();
    clear(blue);
    EXPECT_EQ(gl_pixel(0, 0), bytes_of(blue));
}

TEST_F(Wgl, AHostsWindowIsAdoptedExportedFromAndLeftCurrent) {
    HWND window = win32::create_window(WS_POPUP | WS_VISIBLE, nullptr, {0, 0, 40, 30});
    HDC device = GetDC(window);
    PIXELFORMATDESCRIPTOR format{};
    format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    ASSERT_TRUE(SetPixelFormat(device, ChoosePixelFormat(device, &format), &format));
    HGLRC hosts = wglCreateContext(device);
    ASSERT_TRUE(wglMakeCurrent(device, hosts));
    clear(red);
    {
        const Context guest = Context::adopt_current();
        const Context worker = Context::headless({.share = &guest, .make_current = false});
        const Image poster = render(guest, {.size = {90, 70}}, [](const Tile&) { clear(green); });
        EXPECT_EQ(pixel_at(poster.view(), 89, 69), bytes_of(green));
        screenshot(guest, folder / "window.png");
    }
    EXPECT_TRUE(wglGetCurrentContext() == hosts && wglGetCurrentDC() == device);
    const Image shown = read_png(folder / "window.png");
    EXPECT_EQ(shown.size(), (Size{40, 30}));
    EXPECT_EQ(pixel_at(shown.view(), 39, 29), bytes_of(red));
    context.make_current();
    wglDeleteContext(hosts);
    DestroyWindow(window);
}

}  // namespace
}  // namespace mural::test
