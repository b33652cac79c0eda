#include "stage.hpp"

namespace subject {
namespace {

/// A framebuffer with a texture for colour, and a renderbuffer for depth.
struct Target {
    explicit Target(mural::Size wanted, GLenum format = GL_RGBA8)
        : size(wanted), texture(make_texture(format, size)) {
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
    }

    void attach_renderbuffer(GLenum point, GLenum format, int samples) const {
        GLuint renderbuffer = 0;
        glGenRenderbuffers(1, &renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    }

    /// Draws a star into it, and then binds the window again.
    void draw(const Star& star, int frame, mural::Size window) const {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glViewport(0, 0, size.width, size.height);
        clear();
        star.draw(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, window.width, window.height);
    }

    void blit_to(GLuint other, bool upside_down) const {
        const auto [width, height] = size;
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, other);
        glBlitFramebuffer(0, 0, width, height, 0, upside_down ? height : 0, width, upside_down ? 0 : height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }

    mural::Size size;
    GLuint texture;
    GLuint framebuffer = 0;
};

Painter through(const Stage& stage, const Target& target, const Sheet& sheet) {
    return [=, star = Star(), window = stage.size](int frame) {
        target.draw(star, frame, window);
        clear();
        sheet.draw(target.texture);
    };
}

Painter post_process(const Stage& stage) {
    return through(stage, Target(stage.size, GL_RGBA16F),
                   Sheet("1.0 - texelFetch(picture, ivec2(gl_FragCoord.xy), 0).gbra"));
}

Painter upside_down(const Stage& stage) {
    return through(stage, Target(stage.size), Sheet("texture(picture, vec2(place.x, 1.0 - place.y))"));
}

/// A picture of the window's size that is not shown pixel for pixel.
Painter screen_in_scene(const Stage& stage) {
    return through(stage, Target(stage.size), Sheet("texture(picture, place).bgra", true));
}

Painter stretched(const Stage& stage) {
    return through(stage, Target(mural::Size{64, 64} * stage.zoom, GL_RGBA16F), Sheet());
}

Painter srgb(const Stage& stage) {
    glEnable(GL_FRAMEBUFFER_SRGB);
    return through(stage, Target(stage.size, GL_SRGB8_ALPHA8), Sheet());
}

/// The real window turns multisampling off, as twins do, so that all of a pixel's samples are the same.
Painter read_by_sample(const Stage& stage) {
    constexpr int samples = 4;
    const Target target(stage.size);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, stage.size.width,
                              stage.size.height, GL_TRUE);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    target.attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples);
    if (stage.zoom > 1) glDisable(GL_MULTISAMPLE);
    return through(stage, target, Sheet("texelFetch(samples, ivec2(gl_FragCoord.xy), 3)"));
}

Painter resolved(const Stage& stage) {
    const Target plain(stage.size);
    const Target sampled(stage.size);
    sampled.attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, stage.options.number("own_samples"));
    sampled.attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8,
                                stage.options.number("own_samples"));
    return [=, star = Star()](int frame) {
        sampled.draw(star, frame, sampled.size);
        sampled.blit_to(plain.framebuffer, false);
        plain.blit_to(0, true);
    };
}

Painter direct_state_access(const Stage& stage) {
    const auto [width, height] = stage.size;
    std::array<GLuint, 3> textures{};
    std::array<GLuint, 2> framebuffers{};
    glCreateTextures(GL_TEXTURE_2D, textures.size(), textures.data());
    glCreateFramebuffers(framebuffers.size(), framebuffers.data());
    for (int i = 0; i < 2; ++i) {
        glTextureStorage2D(textures.at(i), 1, GL_RGBA8, width, height);
        glNamedFramebufferTexture(framebuffers.at(i), GL_COLOR_ATTACHMENT0, textures.at(i), 0);
    }
    glTextureStorage2D(textures[2], 1, GL_DEPTH_COMPONENT32F, width, height);
    glNamedFramebufferTexture(framebuffers[0], GL_DEPTH_ATTACHMENT, textures[2], 0);
    return [=, star = Star(), width = width, height = height](int frame) {
        // The second round must clear twins that exist by then.
        for (const int turn : {frame + 3, frame}) {
            glClearNamedFramebufferfv(framebuffers[0], GL_COLOR, 0,
                                      std::array{0.2F, 0.4F, 0.2F, 1.0F}.data());
            glClearNamedFramebufferfv(framebuffers[0], GL_DEPTH, 0, std::array{1.0F}.data());
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
            star.draw(turn);
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
        }
        glCopyImageSubData(textures[0], GL_TEXTURE_2D, 0, 0, 0, 0, textures[1], GL_TEXTURE_2D, 0, 0, 0, 0,
                           width, height, 1);
        glBlitNamedFramebuffer(framebuffers[1], 0, 0, 0, width, height, 0, 0, width, height,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
    };
}

Painter copied_to_texture(const Stage& stage) {
    return [star = Star(), sheet = Sheet("texture(picture, place).brga"),
            texture = make_texture(GL_RGB8, stage.size), size = stage.size](int frame) {
        clear();
        star.draw(frame);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, size.width, size.height);
        sheet.draw(texture);
    };
}

GLuint depth_only_framebuffer(GLuint texture) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    glDrawBuffer(GL_NONE);
    return framebuffer;
}

/// Depth first, and then colour only where the depth is the same.
Painter depth_first(const Stage& stage) {
    const GLuint depth = make_texture(GL_DEPTH24_STENCIL8, stage.size);
    const GLuint first = depth_only_framebuffer(depth);
    const Target target(stage.size);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    return [=, star = Star()](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, first);
        clear();
        glDepthFunc(GL_LESS);
        star.draw(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        clear(GL_COLOR_BUFFER_BIT);
        glDepthFunc(GL_EQUAL);
        star.draw(frame);
        target.blit_to(0, false);
    };
}

/// The map has the same size in any window.
Painter shadow_map(const Stage& stage) {
    constexpr int side = 128;
    const GLuint depth = make_texture(GL_DEPTH_COMPONENT24, {side, side});
    return [=, framebuffer = depth_only_framebuffer(depth), star = Star(),
            sheet = Sheet("texture(picture, place).rrra", true), size = stage.size](int frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glViewport(0, 0, side, side);
        clear();
        star.draw(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, size.width, size.height);
        clear();
        sheet.draw(depth);
        star.draw(frame);
    };
}

/// Draws anew only in every `period`th frame, and shows its framebuffer again in the others.
Painter cached(const Stage& stage) {
    return [target = Target(stage.size), star = Star(), sheet = Sheet(),
            period = stage.options.number("period")](int frame) {
        if (frame % period == 1) target.draw(star, frame, target.size);
        sheet.draw(target.texture);
    };
}

Painter uploaded(const Stage& stage) {
    const GLuint texture = make_texture(GL_RGBA8, stage.size);
    clear();
    Star().draw(1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, stage.size.width, stage.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    read_frame(stage.size).view().data);
    return [texture, sheet = Sheet()](int /*frame*/) { sheet.draw(texture); };
}

}  // namespace

Scenes framebuffer_scenes() {
    return {{"uploaded", uploaded},
            {"srgb", srgb},
            {"read_by_sample", read_by_sample},
            {"post_process", post_process},
            {"upside_down", upside_down},
            {"screen_in_scene", screen_in_scene},
            {"stretched", stretched},
            {"resolved", resolved},
            {"direct_state_access", direct_state_access},
            {"copied_to_texture", copied_to_texture},
            {"depth_first", depth_first},
            {"shadow_map", shadow_map},
            {"cached", cached}};
}

}  // namespace subject
