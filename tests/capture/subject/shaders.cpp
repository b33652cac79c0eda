#include "stage.hpp"

#include <dlfcn.h>

#include <numeric>
#include <vector>

namespace subject {
namespace {

/// Clears, and has `draw` make the call that draws a star.
Painter star_by(const std::function<void()>& draw, const Star& star = Star()) {
    return [=](int frame) {
        clear();
        star.prepare(frame);
        draw();
    };
}

void draw_star() {
    glDrawArrays(GL_TRIANGLES, 0, Star::vertices);
}

Painter shaders(const Stage& /*stage*/) {
    return star_by(draw_star);
}

Painter instanced(const Stage& /*stage*/) {
    return star_by([] { glDrawArraysInstanced(GL_TRIANGLES, 0, Star::vertices, 3); });
}

Painter indirect(const Stage& /*stage*/) {
    const Star star;
    std::array<GLuint, Star::vertices> indices{};
    std::ranges::iota(indices, 0);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices.data());
    const std::array<GLuint, 10> commands{18, 1, 0, 0, 0, 18, 2, 18, 0, 0};
    make_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands.data());
    return star_by([] { glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr, 2, 0); }, star);
}

/// Finds the function that draws as `by` says.
Painter looked_up(const Stage& stage) {
    const std::string by = stage.options.text("by");
    void* address = by == "dlsym"      ? dlsym(dlopen("libOpenGL.so.0", RTLD_LAZY), "glDrawArraysInstanced")
                    : by == "default"  ? dlsym(RTLD_DEFAULT, "glDrawArraysInstanced")
                    : by == "old_name" ? stage.surface.look_up("glDrawArraysInstancedARB")
                                       : stage.surface.look_up("glDrawArraysInstanced");
    return star_by([address] {
        reinterpret_cast<PFNGLDRAWARRAYSINSTANCEDPROC>(address)(GL_TRIANGLES, 0, Star::vertices, 1);
    });
}

/// Draws a second star in a way that passes every hook by.
Painter unseen(const Stage& /*stage*/) {
    const auto draw =
        reinterpret_cast<PFNGLDRAWARRAYSINSTANCEDPROC>(dlsym(RTLD_NEXT, "glDrawArraysInstanced"));
    return star_by([draw] {
        glDrawArrays(GL_TRIANGLES, 0, 3);
        draw(GL_TRIANGLES, 0, Star::vertices, 3);
    });
}

/// Rings by `gl_FragCoord`, from uniforms of several kinds.
Painter frag_coord(const Stage& stage) {
    const Star star(R"(
        uniform vec2 sizes[2];
        uniform int rings;
        layout(std140) uniform Paint { vec4 paint; };
        void main() {
            float distance = length(gl_FragCoord.xy / sizes[1] - 0.4);
            result = fract(distance * float(rings)) < 0.5 ? paint : vec4(tint, 1.0);
        })");
    const std::array<float, 4> paint{1, 1, 0.5F, 1};
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, make_buffer(GL_UNIFORM_BUFFER, sizeof paint, paint.data()));
    glUniformBlockBinding(star.program, 0, 2);
    glProgramUniform2f(star.program, glGetUniformLocation(star.program, "sizes[1]"), stage.size.width,
                       stage.size.height);
    return [star](int frame) {
        clear();
        for (int half = 0; half < 2; ++half) {
            star.prepare(frame);
            glUniform1i(glGetUniformLocation(star.program, "rings"), 9 + 5 * half);
            glDrawArrays(GL_TRIANGLES, half * Star::vertices / 2, Star::vertices / 2);
        }
    };
}

/// A viewport within the window, a scissor box, a stencil mask and blending.
Painter masks(const Stage& stage) {
    return [star = Star(), sheet = Sheet("vec4(0.9, 0.9, 0.1, 0.5)"), size = stage.size,
            zoom = stage.zoom](int frame) {
        clear();
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_ALWAYS, 0, 0xFF);
        glStencilOp(GL_KEEP, GL_INCR, GL_INCR);
        star.draw(frame);

        glEnable(GL_SCISSOR_TEST);
        glScissor(30 * zoom, 20 * zoom, 50 * zoom, 60 * zoom);
        clear(GL_COLOR_BUFFER_BIT);
        glDisable(GL_SCISSOR_TEST);

        glViewport(10 * zoom, 5 * zoom, 100 * zoom, 90 * zoom);
        glStencilFunc(GL_EQUAL, 1, 0xFF);
        glEnable(GL_BLEND);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        sheet.draw(0);
        glDisable(GL_BLEND);
        glViewport(0, 0, size.width, size.height);
    };
}

void print_buffer(const char* label, GLuint buffer) {
    std::array<GLuint, 4> values{};
    glGetNamedBufferSubData(buffer, 0, sizeof values, values.data());
    std::printf("%s %u %u %u %u\n", label, values[0], values[1], values[2], values[3]);
}

/// Counts its fragments in every way there is, leaves an error pending, and prints it all.
Painter side_effects(const Stage& /*stage*/) {
    const Star star(R"(
        layout(std430, binding = 1) buffer Tally { uint tally; };
        layout(binding = 0) uniform atomic_uint counter;
        layout(r32ui, binding = 2) uniform uimage2D marks;
        void main() {
            atomicAdd(tally, 1u);
            atomicCounterIncrement(counter);
            imageAtomicAdd(marks, ivec2(0), 1u);
            result = vec4(tint, 1.0);
        })");
    const std::vector<GLuint> zeros(1 << 14);
    const auto buffer_at = [&](GLenum target, GLuint index) {
        const GLuint buffer = make_buffer(target, zeros.size() * sizeof(GLuint), zeros.data());
        glBindBufferBase(target, index, buffer);
        return buffer;
    };
    const GLuint tally = buffer_at(GL_SHADER_STORAGE_BUFFER, 1);
    const GLuint counter = buffer_at(GL_ATOMIC_COUNTER_BUFFER, 0);
    buffer_at(GL_TRANSFORM_FEEDBACK_BUFFER, 0);
    glBindImageTexture(2, make_texture(GL_R32UI, {1, 1}), 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, zeros.data());
    const std::array<GLenum, 3> targets{GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED,
                                        GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};
    std::array<GLuint, 3> queries{};
    glGenQueries(queries.size(), queries.data());

    return [=, plain = Star()](int frame) {
        glDepthFunc(GL_TEXTURE_2D);
        clear();
        star.prepare(frame);
        for (std::size_t i = 0; i < queries.size(); ++i) glBeginQuery(targets.at(i), queries.at(i));
        glBeginTransformFeedback(GL_TRIANGLES);
        draw_star();
        // All of it is hidden, so only the first draw makes the condition below true.
        draw_star();
        glEndTransformFeedback();
        for (const GLenum target : targets) glEndQuery(target);

        glBeginConditionalRender(queries[0], GL_QUERY_WAIT);
        plain.draw(frame + 2);
        glEndConditionalRender();

        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        GLuint count = 0;
        for (const GLuint query : queries) {
            glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
            std::printf("query %u\n", count);
        }
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &count);
        std::printf("image %u\n", count);
        print_buffer("storage", tally);
        print_buffer("counter", counter);
    };
}

Painter compute(const Stage& stage) {
    const GLuint program = link({{GL_COMPUTE_SHADER, R"(
        layout(local_size_x = 1) in;
        layout(rgba8, binding = 0) writeonly uniform image2D picture;
        void main() { imageStore(picture, ivec2(gl_WorkGroupID.xy), vec4(gl_WorkGroupID.xyxy % 7u) / 7.0); })"}});
    const GLuint texture = make_texture(GL_RGBA8, stage.size);
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    return [=, sheet = Sheet(), size = stage.size](int /*frame*/) {
        glUseProgram(program);
        glDispatchCompute(size.width, size.height, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        sheet.draw(texture);
    };
}

}  // namespace

Scenes shader_scenes() {
    return {{"shaders", shaders},   {"instanced", instanced},
            {"indirect", indirect}, {"looked_up", looked_up},
            {"unseen", unseen},     {"frag_coord", frag_coord},
            {"masks", masks},       {"side_effects", side_effects},
            {"compute", compute}};
}

}  // namespace subject
