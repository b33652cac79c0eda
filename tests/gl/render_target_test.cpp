#include "drawing.hpp"

namespace mural::test {
namespace {

using Targets = GlTest;

const Vertices lower_left_half{{-1, -1}, {1, -1}, {-1, 0.9F}};

int count_partly_covered(Texture& texture) {
    const TextureLock lock = texture.lock(LockMode::read_only);
    int count = 0;
    for (int y = 0; y < lock.view().size.height; ++y) {
        for (int x = 0; x < lock.view().size.width; ++x)
            count += lock.view().pixel(x, y)[0] % 255 != 0 ? 1 : 0;
    }
    return count;
}

float depth_at(RenderTarget& target, int x, int y) {
    return sample_at<float>(target.depth().lock(LockMode::read_only).view(), x, y);
}

/// What a framebuffer object and a pbuffer both do.
class AnyTarget : public GlTest, public testing::WithParamInterface<TargetKind> {
protected:
    RenderTarget make(TargetOptions options) {
        options.kind = GetParam();
        return {context, options};
    }
};

INSTANTIATE_TEST_SUITE_P(, AnyTarget, testing::Values(TargetKind::framebuffer, TargetKind::pbuffer),
                         [](const auto& kind) { return kind.index == 0 ? "Framebuffer" : "Pbuffer"; });

TEST_P(AnyTarget, APassDrawsWithDepthIntoATextureThatCanBeSampled) {
    RenderTarget target = make({.size = {16, 8}});
    EXPECT_EQ(target.kind(), GetParam());
    const Shader shader(context);
    {
        const Pass pass(target, {.color = blue});
        EXPECT_EQ(gl_rect(GL_VIEWPORT), (Rect{0, 0, 16, 8}));
        glEnable(GL_DEPTH_TEST);
        shader.draw(rectangle(-1, -1, 0, 0, -0.5F, red));
        shader.draw(rectangle(-1, -1, 1, 0, 0.5F, green));
    }
    EXPECT_TRUE(context.is_current());

    RenderTarget screen(context, {.size = {16, 8}});
    const Pass pass(screen);
    draw_texture(target.color(), {0, 0, 16, 8});
    EXPECT_EQ(gl_pixel(7, 3), bytes_of(red));
    EXPECT_EQ(gl_pixel(8, 3), bytes_of(green));
    EXPECT_EQ(gl_pixel(7, 4), bytes_of(blue));
}

TEST_P(AnyTarget, APassClearsToTransparentOrKeepsThePicture) {
    RenderTarget target = make({.size = {4, 4}});
    {
        const Pass pass(target, {.color = transparent});
    }
    {
        const Pass pass(target, clear_nothing);
        fill({0, 0, 1, 1}, red);
    }
    {
        const Pass pass(target, {.color = std::nullopt});
    }
    EXPECT_EQ(texel(target.color(), 0, 0), bytes_of(red));
    EXPECT_EQ(texel(target.color(), 1, 0), bytes_of(transparent));
}

TEST_P(AnyTarget, ItHasAStencilBufferThatAPassClears) {
    RenderTarget target = make({.size = {4, 4}});
    const Shader shader(context);
    const Pass pass(target, {.stencil = 5});
    glEnable(GL_STENCIL_TEST);
    for (const auto& [value, color] : {std::pair{5, green}, {4, red}}) {
        glStencilFunc(GL_EQUAL, value, 0xFF);
        shader.draw(rectangle(-1, -1, 1, 1, 0, color));
    }
    EXPECT_EQ(gl_pixel(2, 2), bytes_of(green));
}

TEST_P(AnyTarget, PassesNestInEitherOrder) {
    RenderTarget outer = make({.size = {8, 8}});
    RenderTarget middle(context, {.size = {4, 4}});
    RenderTarget inner = make({.size = {2, 2}});
    {
        const Pass first(outer, {.color = red});
        {
            const Pass second(middle, {.color = green});
            {
                const Pass third(inner, {.color = blue});
            }
            EXPECT_EQ(gl_rect(GL_VIEWPORT), (Rect{0, 0, 4, 4}));
            draw_texture(inner.color(), {0, 0, 2, 2});
        }
        EXPECT_EQ(gl_rect(GL_VIEWPORT), (Rect{0, 0, 8, 8}));
        draw_texture(middle.color(), {0, 0, 4, 4});
    }
    EXPECT_EQ(texel(outer.color(), 1, 1), bytes_of(blue));
    EXPECT_EQ(texel(outer.color(), 3, 3), bytes_of(green));
    EXPECT_EQ(texel(outer.color(), 7, 7), bytes_of(red));
}

TEST_P(AnyTarget, SamplesAreResolvedWhenThePassEnds) {
    NEEDS_MULTISAMPLING();
    const Shader shader(context);
    for (const int samples : {0, 4}) {
        RenderTarget target = make({.size = {16, 16}, .samples = samples});
        SKIP_UNLESS(target.samples() == samples || GetParam() != TargetKind::pbuffer,
                    "the driver has no multisampled pbuffers");
        EXPECT_EQ(target.samples(), samples);
        {
            const Pass pass(target);
            shader.draw(lower_left_half);
        }
        EXPECT_EQ(texel(target.color(), 0, 0), bytes_of(white));
        EXPECT_EQ(count_partly_covered(target.color()) > 8, samples > 0);
    }
}

TEST_P(AnyTarget, MipmapsAreMadeWhenThePassEnds) {
    RenderTarget target = make({.size = {8, 8}, .mipmaps = true});
    {
        const Pass pass(target);
        fill({0, 0, 4, 8}, red);
    }
    EXPECT_TRUE(near(texel(target.color(), 0, 0, 3), {128, 0, 0, 255}));
}

TEST_P(AnyTarget, ResizingKeepsTheTexturesName) {
    RenderTarget target = make({.size = {4, 4}, .mipmaps = true});
    const unsigned name = target.color().name();
    {
        const Pass pass(target, {.color = red});
    }
    target.resize({33, 9});
    EXPECT_FAILS(too_large, "limit", target.resize({1'000'000, 1}));
    {
        const Pass pass(target, {.color = green});
    }

    EXPECT_EQ(target.size(), (Size{33, 9}));
    EXPECT_EQ(target.color().name(), name);
    EXPECT_EQ(texel(target.color(), 32, 8), bytes_of(green));
    EXPECT_EQ(texel(target.color(), 0, 0, 5), bytes_of(green));
}

TEST_P(AnyTarget, ItCannotBeDrawnIntoAndUsedAtOnce) {
    RenderTarget target = make({.size = {4, 4}});
    TextureBinding binding = target.color().bind();
    EXPECT_FAILS(in_use, "release it first", Pass{target});
    EXPECT_FAILS(in_use, "release it first", target.resize({8, 8}));
    binding.release();

    TextureLock lock = target.color().lock(LockMode::read_only);
    EXPECT_FAILS(in_use, "unlock it first", Pass{target});
    lock.unlock();

    const Pass pass(target);
    EXPECT_FAILS(in_use, "end that pass", target.color().bind());
    EXPECT_FAILS(in_use, "end that pass", target.color().lock(LockMode::read_only));
}

TEST_F(Targets, WithoutFramebuffersTheyFallBackToAPbufferOrFailByName) {
    const Context old = Context::headless(on_driver({.features = {.framebuffers = false}}));
    RenderTarget target(old, {.size = {4, 4}});
    EXPECT_EQ(target.kind(), TargetKind::pbuffer);
    {
        const Pass pass(target, {.color = green});
    }
    EXPECT_EQ(texel(target.color(), 3, 3), bytes_of(green));

    const std::string words = "framebuffer object";
    EXPECT_FAILS(unsupported, words, target.framebuffer());
    EXPECT_FAILS(unsupported, words, RenderTarget(old, {.size = {4, 4}, .kind = TargetKind::framebuffer}));
    EXPECT_FAILS(unsupported, words, RenderTarget(old, {.size = {4, 4}, .depth = DepthBuffer::texture}));
    EXPECT_FAILS(unsupported, words, RenderTarget(old, {{4, 4}, {TextureFormat::rgba16f}}));
    EXPECT_FAILS(unsupported, words, Texture(old, {.size = {4, 4}, .usage = {.render_target = true}}));
    EXPECT_FAILS(unsupported, words, render(old, {.size = {4, 4}}, [](const Tile&) {}));
}

TEST_F(Targets, EachShaderOutputGoesToItsOwnAttachment) {
    NEEDS_MODERN_GL();
    const Shader shader(context, R"(
        layout(location = 1) out vec4 half_floats;
        layout(location = 2) out vec4 floats;
        layout(location = 3) out uint label;
        void main() { result = tint; half_floats = vec4(2.0); floats = vec4(-1234.5); label = 4000000001u; })");
    for (const int samples : {0, 4}) {
        SCOPED_TRACE(samples);
        RenderTarget target(context, {.size = {4, 2},
                                      .colors = {TextureFormat::rgba8, TextureFormat::rgba16f,
                                                 TextureFormat::rgba32f, TextureFormat::r32ui},
                                      .samples = samples});
        // Twice, as a resolve changes which attachments are selected.
        for (const Color color : {red, green}) {
            const Pass pass(target, {.color = blue});
            shader.draw(rectangle(-1, -1, 0, 1, 0, color));
        }
        EXPECT_EQ(texel(target.color(0), 1, 1), bytes_of(green));
        EXPECT_EQ(sample_at<std::uint16_t>(target.color(1).lock(LockMode::read_only).view(), 1, 1), 0x4000);
        EXPECT_EQ(sample_at<float>(target.color(2).lock(LockMode::read_only).view(), 1, 1), -1234.5F);
        const TextureLock labels = target.color(3).lock(LockMode::read_only);
        EXPECT_EQ(sample_at<std::uint32_t>(labels.view(), 1, 1), 4'000'000'001U);
        EXPECT_EQ(sample_at<std::uint32_t>(labels.view(), 2, 1), 0U);
    }
}

TEST_F(Targets, ADepthTextureCanBeLockedInEveryFormatWithOrWithoutColourAndSamples) {
    const Shader shader(context);
    glEnable(GL_DEPTH_TEST);
    for (const auto format :
         {TextureFormat::depth24, TextureFormat::depth32f, TextureFormat::depth24_stencil8}) {
        for (const int variant : {0, 1, 2, 3}) {
            SCOPED_TRACE(10 * static_cast<int>(format) + variant);
            RenderTarget target(context, {.size = {4, 4},
                                          .colors = std::vector(variant % 2, TextureFormat::rgba8),
                                          .depth = DepthBuffer::texture,
                                          .depth_format = format,
                                          .samples = variant / 2 * 4});
            {
                const Pass pass(target);
                shader.draw(rectangle(-1, -1, 1, 0, -0.5F));
            }
            EXPECT_NEAR(depth_at(target, 3, 1), 0.25, 1e-6);
            EXPECT_EQ(depth_at(target, 3, 2), 1);
        }
    }
}

TEST_F(Targets, ASharedDepthBufferHidesWhatTheOtherTargetDrewOver) {
    const Shader shader(context);
    glEnable(GL_DEPTH_TEST);
    for (const int samples : {0, 4}) {
        std::optional<RenderTarget> first(std::in_place, context,
                                          TargetOptions{.size = {4, 4}, .samples = samples});
        RenderTarget second(context, {.size = {4, 4}, .share_depth = &*first, .samples = samples});
        {
            const Pass pass(*first);
            shader.draw(rectangle(-1, -1, 0, 1, -0.5F));
        }
        first.reset();
        {
            const Pass pass(second, {.color = blue, .depth = std::nullopt});
            shader.draw(rectangle(-1, -1, 1, 1, 0, red));
        }
        EXPECT_EQ(texel(second.color(), 1, 0), bytes_of(blue));
        EXPECT_EQ(texel(second.color(), 2, 0), bytes_of(red));
    }
}

TEST_F(Targets, ThoseThatShareDepthMustAllBeResized) {
    RenderTarget first(context, {.size = {4, 4}, .depth = DepthBuffer::texture});
    RenderTarget second(context, {.size = {4, 4}, .share_depth = &first});
    first.resize({8, 8});
    EXPECT_FAILS(incomplete_target, "resize it too", Pass{second});
    second.resize({8, 8});
    {
        const Pass pass(second, {.depth = 0.5F});
    }
    EXPECT_NEAR(depth_at(first, 7, 7), 0.5, 1e-6);
}

TEST_F(Targets, OneDrawsIntoATextureWhoseUsageAllowsIt) {
    RenderTarget target(context, Texture(context, {{8, 4}, {}, {true, true}, Mipmaps::automatic}));
    {
        const Pass pass(target, {.color = green});
    }
    EXPECT_EQ(target.size(), (Size{8, 4}));
    EXPECT_EQ(texel(target.color(), 0, 0, 3), bytes_of(green));
    EXPECT_FAILS(invalid_argument, "`render_target`", RenderTarget(context, Texture(context, {{8, 4}})));

    RenderTarget borrowing(context, Texture::borrow(context, target.color().name(), {{8, 4}, {}, {true}}));
    EXPECT_FAILS(invalid_argument, "borrowed", borrowing.resize({2, 2}));
}

TEST_F(Targets, WritingThroughALockLeavesItReadyForTheNextPass) {
    RenderTarget target(context, {.size = {4, 4}});
    flood(target.color(), green);
    const Pass pass(target, clear_nothing);
    fill({0, 0, 1, 1}, red);
    EXPECT_EQ(gl_pixel(0, 0), bytes_of(red));
    EXPECT_EQ(gl_pixel(3, 3), bytes_of(green));
}

TEST_F(Targets, TooManySamplesBecomeTheDriversMost) {
    const int most = context.info().max_samples;
    EXPECT_EQ(RenderTarget(context, {.size = {4, 4}, .samples = 1000}).samples(), most > 1 ? most : 0);
    const Context plain = Context::headless(on_driver({.features = {.multisampling = false}}));
    EXPECT_EQ(RenderTarget(plain, {.size = {4, 4}, .samples = 4}).samples(), 0);
}

TEST_F(Targets, WhatCannotBeDrawnIntoIsRefusedInPlainWords) {
    const auto make = [&](const TargetOptions& options) { return RenderTarget(context, options); };
    const RenderTarget deep = make({.size = {4, 4}});
    const RenderTarget flat = make({.size = {4, 4}, .depth = DepthBuffer::none});
    EXPECT_FAILS(invalid_argument, "empty", make({.size = {4, 0}}));
    EXPECT_FAILS(too_large, "limit", make({.size = {context.info().max_target_size + 1, 1}}));
    EXPECT_FAILS(too_large, "colour attachments", make({{4, 4}, std::vector(99, TextureFormat::rgba8)}));
    EXPECT_FAILS(invalid_argument, "samples", make({.size = {4, 4}, .samples = -1}));
    EXPECT_FAILS(invalid_argument, "no colour format", make({{4, 4}, {TextureFormat::depth24}}));
    EXPECT_FAILS(invalid_argument, "no depth format", make({.size = {4, 4}, .depth_format = {}}));
    EXPECT_FAILS(incomplete_target, "nothing to draw into", make({{4, 4}, {}}));
    EXPECT_FAILS(incomplete_target, "cannot share", make({.size = {8, 8}, .share_depth = &deep}));
    EXPECT_FAILS(invalid_argument, "no depth buffer", make({.size = {4, 4}, .share_depth = &flat}));
    EXPECT_FAILS(invalid_argument, "attachment 1", deep.color(1));
    EXPECT_FAILS(invalid_argument, "DepthBuffer::texture", deep.depth());
}

TEST_F(Targets, DestroyingOneDeletesItsObjects) {
    std::optional<RenderTarget> target(std::in_place, context, TargetOptions{.size = {4, 4}});
    const GLuint framebuffer = target->framebuffer();
    const GLuint texture = target->color().name();
    EXPECT_TRUE(glIsFramebuffer(framebuffer) && glIsTexture(texture));
    target.reset();
    EXPECT_FALSE(glIsFramebuffer(framebuffer) || glIsTexture(texture));
}

}  // namespace
}  // namespace mural::test
