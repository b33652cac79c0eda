#include "handlers.hpp"

namespace capture::handlers {
namespace {

bool is_flat(GLenum target) {
    return target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE;
}

}  // namespace

void put_pixels(const std::function<void()>& repeat, bool reads_framebuffer) {
    if (current_context != nullptr && current_context->open_list != 0)
        with_group([](Group& group) { group.bitmap_lists.insert(current_context->open_list); });
    if_captured([&](Take& take) {
        const auto repeat_within_twin = [&] {
            Scope scope;
            const GLuint twin = gl().integer(GL_DRAW_FRAMEBUFFER_BINDING);
            scope.bind_framebuffer(GL_READ_FRAMEBUFFER, twin);
            gl().ReadBuffer(gl().integer(GL_DRAW_BUFFER0));
            repeat();
        };
        const bool copies_within = reads_framebuffer && gl().integer(GL_READ_FRAMEBUFFER_BINDING) ==
                                                            gl().integer(GL_DRAW_FRAMEBUFFER_BINDING);
        const std::set<std::string> notes{bitmap_note};
        replay(take, {copies_within ? repeat_within_twin : repeat, Draw::many, Draw::Kind::pixels, &notes});
    });
}

void font_made(unsigned long /*font*/, int /*first*/, int count, int first_list) {
    with_group([&](Group& group) {
        for (int i = 0; i < count; ++i) group.bitmap_lists.insert(first_list + i);
    });
}

void accumulated(GLenum operation, float /*value*/) {
    if (operation != GL_RETURN) return;
    with_take([](Take&) {
        throw std::runtime_error("the frame comes from the accumulation buffer, which cannot have twins");
    });
}

GLbitfield bits_of(GLenum buffer) {
    switch (buffer) {
        case GL_COLOR: return GL_COLOR_BUFFER_BIT;
        case GL_DEPTH: return GL_DEPTH_BUFFER_BIT;
        case GL_STENCIL: return GL_STENCIL_BUFFER_BIT;
        default: return depth_and_stencil;
    }
}

void blit(int x0, int y0, int x1, int y1, int to_x0, int to_y0, int to_x1, int to_y1, GLbitfield buffers,
          GLenum filter) {
    if (!blit_shows_frame()) {
        if_captured([&](Take& take) {
            replay_blit(take, {x0, y0, x1, y1}, {to_x0, to_y0, to_x1, to_y1}, buffers, filter);
        });
    } else if (current_context->has_drawn) {
        end_frame();
    }
}

void blit_named(GLuint source, GLuint target, int x0, int y0, int x1, int y1, int to_x0, int to_y0, int to_x1,
                int to_y1, GLbitfield buffers, GLenum filter) {
    if_captured([&](Take& take) {
        Scope scope;
        scope.bind_framebuffer(GL_READ_FRAMEBUFFER, source);
        scope.bind_framebuffer(GL_DRAW_FRAMEBUFFER, target);
        replay_blit(take, {x0, y0, x1, y1}, {to_x0, to_y0, to_x1, to_y1}, buffers, filter);
    });
}

void copied_to_new(GLenum target, int level, GLenum /*format*/, int x, int y, int width, int height,
                   int /*border*/) {
    forget_bound_texture(target, level);
    copied_to_bound(target, level, 0, 0, x, y, width, height);
}

void copied_to_bound(GLenum target, int level, int to_x, int to_y, int x, int y, int width, int height) {
    if (current_context != nullptr && is_flat(target))
        copied_to_named(bound_texture(target), level, to_x, to_y, x, y, width, height);
}

void copied_to_named(GLuint texture, int level, int to_x, int to_y, int x, int y, int width, int height) {
    mark_target(texture);
    if (level == 0)
        with_take(
            [&](Take& take) { replay_copy_to_texture(take, texture, to_x, to_y, {x, y, width, height}); });
}

void copied_image(GLuint source, GLenum source_kind, int source_level, int x, int y, int /*z*/, GLuint target,
                  GLenum target_kind, int target_level, int to_x, int to_y, int /*to_z*/, int width,
                  int height, int /*depth*/) {
    with_take([&](Take& take) {
        if (target_kind == GL_RENDERBUFFER) return take.twins.forget(ImageId::of(GL_RENDERBUFFER, target));
        const GLenum kind = source_kind == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE;
        // No image has the name 0, and so it has no twins.
        if (target_level == 0)
            replay_copy_image(take, ImageId::of(kind, source_level == 0 ? source : 0), {x, y, width, height},
                              target, to_x, to_y);
    });
}

void mark_target(GLuint texture) {
    if (texture != 0) with_group([&](Group& group) { group.targets.insert(texture); });
}

void forget_texture(GLuint texture, int level) {
    if (level == 0) with_take([&](Take& take) { take.twins.forget(ImageId::of(GL_TEXTURE, texture)); });
}

void forget_bound_texture(GLenum target, int level) {
    if (is_taking() && is_flat(target)) forget_texture(bound_texture(target), level);
}

void forget_all(GLenum kind, std::span<const GLuint> names) {
    with_take([&](Take& take) {
        for (const GLuint name : names) take.twins.forget(ImageId::of(kind, name));
    });
    if (kind != GL_TEXTURE) return;
    with_group([&](Group& group) {
        for (const GLuint name : names) {
            group.targets.erase(name);
            group.stores.erase(name);
        }
    });
}

void image_bound(GLuint unit, GLuint texture, int /*level*/, GLboolean /*layered*/, int /*layer*/,
                 GLenum access, GLenum /*format*/) {
    if (access != GL_READ_ONLY) images_bound(unit, 1, &texture);
}

void images_bound(GLuint /*first*/, GLsizei count, const GLuint* textures) {
    if (textures != nullptr && count > 0)
        with_group([&](Group& group) { group.stores.insert(textures, textures + count); });
}

void remember_sources(GLuint program, std::vector<ShaderText> sources) {
    with_group([&](Group& group) { group.sources[program] = std::move(sources); });
    with_take([&](Take& take) { take.programs.forget(program); });
}

void linked(GLuint program) {
    if (current_context != nullptr) remember_sources(program, read_sources(program));
}

void binary_loaded(GLuint program, GLenum /*format*/, const void* /*binary*/, GLsizei /*length*/) {
    remember_sources(program, {});
}

}  // namespace capture::handlers
