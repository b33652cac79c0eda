#include "side_effects.hpp"

#include <utility>

namespace capture {
namespace {

bool counts_drawing(GLenum target) {
    return target != GL_TIME_ELAPSED;
}

bool answers_yes_or_no(GLenum target) {
    return target == GL_ANY_SAMPLES_PASSED || target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE;
}

/// A query cannot pause. It is ended and begun again, and what it had counted is kept for its result.
void interrupt_query(Scope& scope, GLenum target, GLuint index, GLuint query) {
    index == 0 ? gl().EndQuery(target) : gl().EndQueryIndexed(target, index);
    scope.at_end(
        [=] { index == 0 ? gl().BeginQuery(target, query) : gl().BeginQueryIndexed(target, index, query); });

    Scope reading;
    if (gl().has(feature::query_buffers)) reading.bind_buffer(GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, 0);
    GLuint count = 0;
    gl().GetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    if (count == 0) return;
    HeldCount& held = current_context->held_counts[query];
    held = {held.count + count, answers_yes_or_no(target)};
}

GLint64 wide_integer(GLenum name, GLuint index) {
    GLint64 value = 0;
    gl().GetInteger64i_v(name, index, &value);
    return value;
}

}  // namespace

void hide_from_program(Scope& scope) {
    Context& context = *current_context;
    if (const GLenum error = gl().take_error(); context.held_error == GL_NO_ERROR) context.held_error = error;
    scope.at_end([] { gl().take_error(); });
    if (gl().has(feature::debug_output)) scope.disable({GL_DEBUG_OUTPUT});

    for (const auto& [where, query] : context.active_queries)
        interrupt_query(scope, where.first, where.second, query);
    if (gl().has(feature::feedback_pause) && gl().integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
        gl().integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0) {
        gl().PauseTransformFeedback();
        scope.at_end([] { gl().ResumeTransformFeedback(); });
    }
}

Sandbox::Sandbox(Scope& scope, const std::vector<Program*>& programs) {
    for (const Program* program : programs) {
        for (const int unit : program->image_units()) copy_image(scope, unit);
        if (!program->writes_buffers) continue;
        for (const GLuint index : program->bindings(GL_SHADER_STORAGE_BLOCK))
            copy_buffer(scope, GL_SHADER_STORAGE_BUFFER, index);
        for (const GLuint index : program->bindings(GL_ATOMIC_COUNTER_BUFFER))
            copy_buffer(scope, GL_ATOMIC_COUNTER_BUFFER, index);
    }
}

void Sandbox::reset() const {
    if (resets_.empty()) return;
    gl().MemoryBarrier(GL_ALL_BARRIER_BITS);
    for (const auto& reset : resets_) reset();
}

void Sandbox::copy_buffer(Scope& scope, GLenum target, GLuint index) {
    const bool is_storage = target == GL_SHADER_STORAGE_BUFFER;
    const GLenum binding = is_storage ? GL_SHADER_STORAGE_BUFFER_BINDING : GL_ATOMIC_COUNTER_BUFFER_BINDING;
    const GLuint original = gl().integer(binding, index);
    const GLint64 start =
        wide_integer(is_storage ? GL_SHADER_STORAGE_BUFFER_START : GL_ATOMIC_COUNTER_BUFFER_START, index);
    const GLint64 range =
        wide_integer(is_storage ? GL_SHADER_STORAGE_BUFFER_SIZE : GL_ATOMIC_COUNTER_BUFFER_SIZE, index);
    if (original == 0) return;

    GLuint copy = 0;
    gl().GenBuffers(1, &copy);
    scope.at_end([=] { gl().DeleteBuffers(1, &copy); });
    scope.bind_buffer(target, binding, original);
    GLint64 bytes = range;
    if (range == 0) gl().GetBufferParameteri64v(target, GL_BUFFER_SIZE, &bytes);
    scope.at_end([=] {
        range == 0 ? gl().BindBufferBase(target, index, original)
                   : gl().BindBufferRange(target, index, original, start, range);
    });
    gl().BindBufferBase(target, index, copy);
    gl().BufferData(target, bytes, nullptr, GL_STREAM_COPY);

    resets_.emplace_back([=] {
        Scope copying;
        copying.bind_buffer(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, original);
        copying.bind_buffer(GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, copy);
        gl().CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, start, 0, bytes);
    });
}

void Sandbox::copy_image(Scope& scope, GLuint unit) {
    const GLuint original = gl().integer(GL_IMAGE_BINDING_NAME, unit);
    const GLenum access = gl().integer(GL_IMAGE_BINDING_ACCESS, unit);
    if (original == 0 || access == GL_READ_ONLY) return;
    const GLint level = gl().integer(GL_IMAGE_BINDING_LEVEL, unit);
    const auto bind = [=, layered = gl().integer(GL_IMAGE_BINDING_LAYERED, unit),
                       layer = gl().integer(GL_IMAGE_BINDING_LAYER, unit),
                       format = gl().integer(GL_IMAGE_BINDING_FORMAT, unit)](GLuint texture) {
        gl().BindImageTexture(unit, texture, level, layered, layer, access, format);
    };

    // With no texture, stores go nowhere and loads give 0.
    const std::optional<Attachment> shape =
        access == GL_READ_WRITE ? describe_texture(original) : std::nullopt;
    const auto copy = std::make_shared<Owned>(shape ? create_texture(*shape) : Owned());
    scope.at_end([bind, original, copy] { bind(original); });
    bind(copy->name());
    if (shape) resets_.emplace_back([=] { copy_original(*shape, level, {copy.get(), 1}); });
}

GLenum take_held_error() {
    return current_context != nullptr ? std::exchange(current_context->held_error, GL_NO_ERROR) : GL_NO_ERROR;
}

void query_begun(GLenum target, GLuint index, GLuint query) {
    if (current_context == nullptr || current_context->open_list != 0 || !counts_drawing(target)) return;
    current_context->active_queries.try_emplace({target, index}, query);
    current_context->held_counts.erase(query);
}

void query_ended(GLenum target, GLuint index) {
    if (current_context != nullptr && current_context->open_list == 0)
        current_context->active_queries.erase({target, index});
}

HeldCount held_count(GLuint query) {
    if (current_context == nullptr) return {};
    const auto found = current_context->held_counts.find(query);
    return found != current_context->held_counts.end() ? found->second : HeldCount{};
}

}  // namespace capture
