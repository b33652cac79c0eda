#include "drawing.hpp"

#include "gl/context_state.hpp"

#include <future>

namespace mural::test {
namespace {

using Contexts = GlTest;

/// Waits for it, and passes on what it throws.
void on_another_thread(const std::function<void()>& work) {
    std::async(std::launch::async, work).get();
}

TEST_F(Contexts, ThisRunHasTheDriverThatItNames) {
    SKIP_UNLESS(!driver().name.empty(), "MURAL_TEST_DRIVER is not set");
    const ContextInfo& info = context.info();
    EXPECT_EQ(info.backend, driver().backend);
    EXPECT_EQ(info.api, driver().api);
    EXPECT_TRUE(info.renderer.starts_with(driver().renderer)) << info.renderer;
    EXPECT_EQ(std::getenv("DISPLAY") != nullptr,
              driver().backend == Backend::glx || driver().backend == Backend::wgl);
    if (driver().version != 0) {
        EXPECT_EQ(info.version, driver().version);
    }
    EXPECT_EQ(info.hardware, driver().name == "zink_as_gpu");
    EXPECT_EQ(info.features.fences, driver().version != 31);
}

TEST_F(Contexts, FramebufferFunctionsComeFromCoreOrElseTheExtExtension) {
    std::vector<std::string> asked;
    const Gl gl(
        [&](const char* name) {
            asked.emplace_back(name);
            return context.proc_address(name);
        },
        {});
    const auto times = [&](const char* name) { return std::count(asked.begin(), asked.end(), name); };
    const bool only_ext = driver().version == 21;
    EXPECT_EQ(times("glBindFramebufferEXT"), only_ext ? 1 : 0);
    EXPECT_EQ(times("glBindFramebuffer"), only_ext ? 0 : 1);
    EXPECT_EQ(times("glFenceSync"), context.info().features.fences ? 1 : 0);
}

TEST_F(Contexts, AHeadlessOneIsCurrentAndDescribesItsDriver) {
    EXPECT_TRUE(context.is_current());
    const auto get_string = reinterpret_cast<decltype(&glGetString)>(context.proc_address("glGetString"));
    EXPECT_EQ(context.info().renderer, reinterpret_cast<const char*>(get_string(GL_RENDERER)));
    EXPECT_EQ(context.info().max_texture_size, gl_integer(GL_MAX_TEXTURE_SIZE));
    EXPECT_TRUE(context.has_extension("GL_KHR_debug"));
    EXPECT_FALSE(context.has_extension("GL_KHR"));
}

TEST_F(Contexts, EveryApiCanBeAskedFor) {
    SKIP_UNLESS(is_modern(), "the driver is held below OpenGL 3.3");
    for (const Api api : {Api::core, Api::compatibility, Api::es}) {
        if (api == Api::es && driver().backend == Backend::wgl) continue;  // Wine has no OpenGL ES.
        const Context made = Context::headless({.backend = driver().backend, .api = api});
        EXPECT_EQ(made.info().api, api);
        clear(green);
        EXPECT_EQ(gl_pixel(0, 0), bytes_of(green)) << name_of(api);
    }
}

TEST_F(Contexts, TheDefaultFramebufferHasTheSizeAndFormatAskedFor) {
    const Context made =
        Context::headless(on_driver({.surface = {33, 21}, .format = {.required = {8, 8, 24, 8}}}));
    EXPECT_EQ(gl_rect(GL_VIEWPORT), (Rect{0, 0, 33, 21}));
    EXPECT_EQ(made.info().format.depth_bits, 24);
    EXPECT_EQ(made.info().format.stencil_bits, 8);
    clear(red);
    glFinish();
    EXPECT_EQ(gl_pixel(32, 20), bytes_of(red));
}

TEST_F(Contexts, WhenNoneWorksTheErrorListsEachBackEndAndWhy) {
    for (const char* line : {"EGL surfaceless: ", "EGL device 0: ", "EGL default display: ", "GLX: ",
                             "has no OpenGL core 9.9"}) {
        EXPECT_FAILS(no_driver, line, Context::headless({.version = 99}));
    }
    if (std::getenv("DISPLAY") == nullptr) {
        EXPECT_FAILS(no_driver, "GLX: DISPLAY is not set", Context::headless({.backend = Backend::glx}));
    }
    EXPECT_TRUE(context.is_current());
}

TEST_F(Contexts, AnImpossibleRequestIsRefusedByName) {
    EXPECT_FAILS(no_surface_format, "99 depth",
                 Context::headless(on_driver({.format = {.required = {.depth_bits = 99}}})));
    EXPECT_FAILS(invalid_argument, "empty", Context::headless({.surface = {0, 4}}));
    EXPECT_FAILS(invalid_argument, "45 for 4.5", Context::headless({.version = 4}));
    EXPECT_FAILS(too_large, "limit", Context::headless(on_driver({.surface = {100'000, 100'000}})));
    EXPECT_FAILS(unsupported, "WGL", Context::headless({.backend = Backend::wgl}));
    EXPECT_FAILS(unsupported, "use EGL", Context::headless({.backend = Backend::glx, .device = "0"}));
    EXPECT_FAILS(no_device, "The devices are", Context::headless({.device = "no such card"}));
    EXPECT_TRUE(context.is_current());
}

TEST_F(Contexts, HardwareOnlyRefusesASoftwareRendererByName) {
    SKIP_UNLESS(!driver().name.empty() && driver().name != "zink_as_gpu", "this run may count as on a GPU");
    EXPECT_FALSE(context.info().hardware);
    EXPECT_FAILS(no_device, context.info().renderer, Context::headless(on_driver({.hardware_only = true})));
}

TEST_F(Contexts, EachListedDeviceOpensByItsIndexAndByItsName) {
    const std::vector<Device> devices = list_devices();
    EXPECT_TRUE(context.is_current());
    int opened = 0;
    for (const Device& device : devices) {
        if (!device.problem.empty()) continue;
        ++opened;
        for (const std::string& selector : {std::to_string(device.index), device.name}) {
            const Context made = Context::headless({.api = Api::compatibility, .device = selector});
            EXPECT_EQ(made.info().platform, "device");
            EXPECT_EQ(made.info().renderer, device.name);
            EXPECT_EQ(made.info().hardware, device.hardware);
        }
    }
    EXPECT_GT(opened, 0) << (devices.empty() ? "" : devices.front().problem);
}

TEST_F(Contexts, ClosingOneLeavesTheOthersWorking) {
    Texture texture(context, {.size = {2, 2}});
    flood(texture, red);
    Context::headless(on_driver());
    context.make_current();
    EXPECT_EQ(texel(texture, 1, 1), bytes_of(red));
}

TEST_F(Contexts, ScopedCurrentRestoresThePreviousContextOrNone) {
    Context other = Context::headless(on_driver({.make_current = false}));
    {
        const ScopedCurrent outer(other);
        EXPECT_TRUE(other.is_current());
        {
            const ScopedCurrent inner(context);
            const ScopedCurrent again(context);
            EXPECT_TRUE(context.is_current());
        }
        EXPECT_TRUE(other.is_current());
    }
    EXPECT_TRUE(context.is_current());

    context.release();
    {
        const ScopedCurrent current(other);
    }
    EXPECT_FAILS(wrong_context, "none is current", Context::adopt_current());
}

TEST_F(Contexts, AnAdoptedOneStaysTheHosts) {
    {
        const Context adopted = Context::adopt_current();
        EXPECT_EQ(adopted.info().platform, "adopted");
        EXPECT_EQ(adopted.info().backend, context.info().backend);
        EXPECT_EQ(adopted.info().api, context.info().api);
    }
    EXPECT_TRUE(context.is_current());
    clear(blue);
    EXPECT_EQ(gl_pixel(0, 0), bytes_of(blue));
}

TEST_F(Contexts, AWorkerThreadUploadsAndDrawsThroughASharedOne) {
    Texture uploaded(context, {.size = {4, 4}});
    Texture drawn(context, {.size = {4, 4}, .usage = {.render_target = true, .read = true}});
    Context worker = Context::headless({.share = &context, .make_current = false});
    glFinish();
    on_another_thread([&] {
        const ScopedCurrent current(worker);
        flood(uploaded, red);
        RenderTarget target(worker, Texture::borrow(worker, drawn.name(), {{4, 4}, drawn.format(), {true}}));
        const Pass pass(target, {.color = green});
    });
    EXPECT_EQ(texel(uploaded, 3, 3), bytes_of(red));
    EXPECT_EQ(texel(drawn, 3, 3), bytes_of(green));
}

TEST_F(Contexts, AnotherThreadGetsAnErrorUntilTheContextIsHandedOver) {
    Texture texture(context, {.size = {2, 2}});
    on_another_thread([&] {
        EXPECT_FAILS(wrong_thread, "release()", context.make_current());
        EXPECT_FAILS(wrong_thread, "another thread", flood(texture, red));
        EXPECT_FAILS(wrong_thread, "another thread", render(context, {.size = {4, 4}}, [](const Tile&) {}));
    });
    context.release();
    on_another_thread([&] {
        const ScopedCurrent current(context);
        flood(texture, green);
    });
    context.make_current();
    EXPECT_EQ(texel(texture, 0, 0), bytes_of(green));
}

TEST_F(Contexts, OneIsFreeForAnotherThreadOnceASecondHasTakenItsPlace) {
    Context second = Context::headless(on_driver());
    {
        const ScopedCurrent briefly(context);
    }
    on_another_thread([&] {
        EXPECT_FAILS(wrong_thread, "another thread", second.make_current());
        const ScopedCurrent current(context);
        EXPECT_TRUE(context.is_current());
    });
    context.make_current();
    on_another_thread([&] { EXPECT_NO_THROW(ScopedCurrent{second}); });
}

TEST_F(Contexts, AnObjectRefusesAContextThatCannotSeeIt) {
    Texture texture(context, {.size = {2, 2}});
    RenderTarget target(context, {.size = {2, 2}});
    Readback readback(context);

    const Context stranger = Context::headless(on_driver());
    EXPECT_FAILS(wrong_context, "cannot see it", flood(texture, red));
    EXPECT_FAILS(wrong_context, "cannot see it", readback.submit());
    EXPECT_FAILS(wrong_context, "cannot see it", Pass{target});

    Context sharing = Context::headless({.share = &context});
    flood(texture, red);
    EXPECT_FAILS(wrong_context, "render target", Pass{target});

    sharing.release();
    EXPECT_FAILS(wrong_context, "no context is current", flood(texture, red));
}

TEST_F(Contexts, ObjectsOfADestroyedOneAreStaleAndHarmNoOther) {
    Texture bystander(context, {.size = {2, 2}});
    flood(bystander, blue);
    {
        std::optional<Context> doomed = Context::headless(on_driver());
        Texture texture(*doomed, {.size = {2, 2}});
        RenderTarget target(*doomed, {.size = {2, 2}});
        RenderTarget pbuffer(*doomed, {.size = {2, 2}, .kind = TargetKind::pbuffer});
        Readback readback(*doomed, {.transfer = Transfer::buffered});
        readback.submit();
        Export job(*doomed, folder / "a.png", {.size = {8, 8}}, [](const Tile&) {});
        doomed.reset();
        context.make_current();

        EXPECT_FAILS(stale_object, "destroyed", flood(texture, red));
        EXPECT_FAILS(stale_object, "destroyed", draw_texture(texture, {0, 0, 1, 1}));
        EXPECT_FAILS(stale_object, "destroyed", Pass{target});
        EXPECT_FAILS(stale_object, "destroyed", Pass{pbuffer});
        EXPECT_FAILS(stale_object, "destroyed", readback.collect());
        EXPECT_FAILS(stale_object, "destroyed", job.step());
    }
    EXPECT_EQ(texel(bystander, 0, 0), bytes_of(blue));
}

TEST_F(Contexts, ATextureOutlivesItsContextInOneThatSharesWithIt) {
    std::optional<Context> loader = Context::headless({.share = &context});
    Texture texture(*loader, {.size = {2, 2}});
    flood(texture, green);
    loader.reset();
    context.make_current();
    EXPECT_EQ(texel(texture, 1, 0), bytes_of(green));
}

TEST_F(Contexts, AnObjectDestroyedAwayFromItsContextIsDeletedAtTheNextCall) {
    std::optional<Texture> texture(std::in_place, context, TextureOptions{.size = {2, 2}});
    Texture other(context, {.size = {2, 2}});
    const GLuint name = texture->name();
    on_another_thread([&] { texture.reset(); });
    EXPECT_TRUE(glIsTexture(name));
    flood(other, red);
    EXPECT_FALSE(glIsTexture(name));
}

TEST_F(Contexts, AssigningOverOneDestroysItAndLeavesTheSourceStale) {
    Context first = Context::headless(on_driver());
    Texture texture(first, {.size = {2, 2}});
    Context second = Context::headless(on_driver());
    first = std::move(second);
    EXPECT_TRUE(first.is_current());
    EXPECT_FAILS(stale_object, "destroyed", flood(texture, red));
    EXPECT_FAILS(stale_object, "moved from", second.info());  // NOLINT(bugprone-use-after-move)
}

}  // namespace
}  // namespace mural::test
