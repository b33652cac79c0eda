#pragma once

#include "copies.hpp"
#include "delivery.hpp"
#include "lists.hpp"
#include "recording.hpp"
#include "replay.hpp"
#include "side_effects.hpp"

#include <cstring>
#include <limits>
#include <tuple>
#include <utility>

namespace capture {

/// What a program that looks up `name` gets in place of `address`.
void* stand_in_for(const char* name, void* address, const void* caller);

}  // namespace capture

/// What each hook does. A handler gets the function that comes next, which it must call, and the program's
/// arguments. Until a trigger, those on a program's busy paths only test a flag or two.
namespace capture::handlers {

/// No exception may reach the program. Outside a take, only a lack of memory can raise one.
void quietly(const auto& work) {
    try {
        work();
    } catch (const std::exception& error) {
        const std::lock_guard lock(shared_state());
        refuse(error.what());
    }
}

template <std::size_t index>
auto nth(auto... args) {
    return std::get<index>(std::tuple(args...));
}

template <typename Handle>
std::uintptr_t number_of(Handle handle) {
    if constexpr (std::is_pointer_v<Handle>) {
        return reinterpret_cast<std::uintptr_t>(handle);
    } else {
        return handle;
    }
}

template <auto observe>
constexpr auto before = [](auto next, auto... args) {
    quietly([&] { observe(args...); });
    next(args...);
};

template <auto observe>
constexpr auto after = [](auto next, auto... args) {
    next(args...);
    quietly([&] { observe(args...); });
};

struct GetProcAddress {
    auto operator()(const void* caller, auto next, const auto* name) const {
        const auto address = next(name);
        return reinterpret_cast<std::remove_const_t<decltype(address)>>(
            stand_in_for(reinterpret_cast<const char*>(name), reinterpret_cast<void*>(address), caller));
    }
};
constexpr GetProcAddress get_proc_address;

// Contexts, surfaces and frames.

template <std::size_t shares_with>
constexpr auto create_context = [](auto next, auto... args) {
    const auto context = next(args...);
    quietly([&] { context_created(context, nth<shares_with>(args...)); });
    return context;
};

template <bool egl>
constexpr auto make_current = [](auto next, auto display, auto surface, auto... rest) {
    const auto is_done = next(display, surface, rest...);
    if (is_done != 0)
        quietly([&] {
            context_made_current(egl, display, number_of(surface), nth<sizeof...(rest) - 1>(rest...));
        });
    return is_done;
};

constexpr auto create_surface = [](auto next, auto display, auto config, auto window, auto attributes) {
    const auto surface = next(display, config, window, attributes);
    if (number_of(surface) == 0) return surface;
    std::uint32_t id = number_of(window);
    // EGL's platform functions get the address of the window's number.
    if constexpr (std::is_pointer_v<decltype(window)>) std::memcpy(&id, window, sizeof id);
    quietly([&] { surface_created(number_of(surface), id); });
    return surface;
};

constexpr auto swap = [](auto next, auto display, auto surface, auto... rest) {
    quietly([&] { before_swap(number_of(surface)); });
    return next(display, surface, rest...);
};

constexpr auto flush = before<before_flush>;

// Drawing.

/// Runs `work` on the take, for a call that draws.
void if_captured(const auto& work) {
    if (is_captured()) quietly([&] { with_take(work); });
}

template <std::size_t... counts>
constexpr auto draw = [](auto next, auto... args) {
    if_captured([&](Take& take) {
        const std::int64_t vertices =
            sizeof...(counts) == 0 ? Draw::many : (std::int64_t{1} * ... * nth<counts>(args...));
        if (vertices > 0) replay(take, {[&] { next(args...); }, vertices});
    });
    next(args...);
};

constexpr auto set_viewports = [](auto next, auto... args) {
    if (current_context != nullptr) current_context->uses_viewport_array = true;
    next(args...);
};

constexpr auto new_list = [](auto next, GLuint list, GLenum mode) {
    quietly([&] { mode = begin_list(list, mode); });
    next(list, mode);
};

constexpr auto call_lists = [](auto next, auto first, auto... rest) {
    const auto have_bitmaps = [&](const Group& group) {
        // Several lists at once are nearly always letters.
        return sizeof...(rest) > 0 ? !group.bitmap_lists.empty() : group.bitmap_lists.contains(first);
    };
    if (is_recording()) quietly([&] { with_group([&](Group& group) { note_lists(have_bitmaps(group)); }); });
    if_captured([&](Take& take) {
        replay_lists(take, [&] { next(first, rest...); }, have_bitmaps(*current_context->group));
    });
    next(first, rest...);
};

constexpr auto begin = [](auto next, GLenum mode) {
    bool has_begun = false;
    if (is_captured()) quietly([&] { has_begun = begin_immediate([&] { next(mode); }); });
    if (!has_begun) next(mode);
};

/// Repeats a call that puts pixels at the raster position, or notes that the open list has one.
void put_pixels(const std::function<void()>& repeat, bool reads_framebuffer = false);

constexpr auto bitmap = [](auto next, int width, int height, float x, float y, float across, float up,
                           auto bits) {
    if (width > 0) quietly([&] { put_pixels([&] { next(width, height, x, y, 0, 0, bits); }); });
    next(width, height, x, y, across, up, bits);
};

constexpr auto draw_pixels = [](auto next, auto... args) {
    quietly([&] { put_pixels([&] { next(args...); }); });
    next(args...);
};

constexpr auto copy_pixels = [](auto next, auto... args) {
    quietly([&] { put_pixels([&] { next(args...); }, true); });
    next(args...);
};

void font_made(unsigned long font, int first, int count, int first_list);
void accumulated(GLenum operation, float value);

// Clears, copies and compute shaders.

/// The bits for `glClear` that stand for a buffer of `glClearBuffer`.
GLbitfield bits_of(GLenum buffer);

constexpr auto clear = [](auto next, GLbitfield buffers) {
    if_captured([&](Take& take) { replay_clear(take, buffers, [&] { next(buffers); }); });
    if (is_taking()) quietly([&] { consider_recording(buffers); });
    next(buffers);
};

constexpr auto clear_buffer = [](auto next, GLenum buffer, GLint index, auto... values) {
    if_captured([&](Take& take) {
        replay_clear(take, bits_of(buffer), [&] { next(buffer, index, values...); }, index);
    });
    next(buffer, index, values...);
};

constexpr auto clear_named = [](auto next, GLuint framebuffer, GLenum buffer, GLint index, auto... values) {
    if_captured([&](Take& take) {
        Scope scope;
        scope.bind_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        const auto repeat = [&] {
            next(gl().integer(GL_DRAW_FRAMEBUFFER_BINDING), buffer, index, values...);
        };
        replay_clear(take, bits_of(buffer), repeat, index);
    });
    next(framebuffer, buffer, index, values...);
};

void blit(int x0, int y0, int x1, int y1, int to_x0, int to_y0, int to_x1, int to_y1, GLbitfield buffers,
          GLenum filter);
void blit_named(GLuint source, GLuint target, int x0, int y0, int x1, int y1, int to_x0, int to_y0, int to_x1,
                int to_y1, GLbitfield buffers, GLenum filter);
void copied_to_new(GLenum target, int level, GLenum format, int x, int y, int width, int height, int border);
void copied_to_bound(GLenum target, int level, int to_x, int to_y, int x, int y, int width, int height);
void copied_to_named(GLuint texture, int level, int to_x, int to_y, int x, int y, int width, int height);
void copied_image(GLuint source, GLenum source_kind, int source_level, int x, int y, int z, GLuint target,
                  GLenum target_kind, int target_level, int to_x, int to_y, int to_z, int width, int height,
                  int depth);

constexpr auto dispatch = [](auto next, auto... args) {
    if_captured(before_dispatch);
    next(args...);
};

// What becomes of textures.

void mark_target(GLuint texture);
/// The program has put other pixels into that level of a texture.
void forget_texture(GLuint texture, int level);
void forget_bound_texture(GLenum target, int level);
void forget_all(GLenum kind, std::span<const GLuint> names);

template <std::size_t texture>
constexpr auto attach = [](auto next, auto... args) {
    next(args...);
    quietly([&] { mark_target(nth<texture>(args...)); });
};

constexpr auto fill_bound = [](auto next, GLenum target, int level, auto... rest) {
    next(target, level, rest...);
    if (is_taking()) quietly([&] { forget_bound_texture(target, level); });
};

constexpr auto fill_named = [](auto next, GLuint texture, int level, auto... rest) {
    next(texture, level, rest...);
    if (is_taking()) quietly([&] { forget_texture(texture, level); });
};

template <GLenum kind>
void deleted(GLsizei count, const GLuint* names) {
    if (count > 0 && names != nullptr) forget_all(kind, {names, static_cast<std::size_t>(count)});
}

void image_bound(GLuint unit, GLuint texture, int level, GLboolean layered, int layer, GLenum access,
                 GLenum format);
void images_bound(GLuint first, GLsizei count, const GLuint* textures);

// Shaders.

void remember_sources(GLuint program, std::vector<ShaderText> sources);
void linked(GLuint program);
void binary_loaded(GLuint program, GLenum format, const void* binary, GLsizei length);

constexpr auto create_shader_program = [](auto next, GLenum stage, GLsizei count,
                                          const GLchar* const* parts) {
    const GLuint program = next(stage, count, parts);
    quietly([&] {
        ShaderText shader{stage, ""};
        for (int i = 0; program != 0 && i < count; ++i) shader.source += parts[i];
        remember_sources(program, {shader});
    });
    return program;
};

// Errors and queries.

constexpr auto get_error = [](auto next) {
    const GLenum held = take_held_error();
    const GLenum later = next();
    return held != GL_NO_ERROR ? held : later;
};

inline void first_query_begun(GLenum target, GLuint query) {
    query_begun(target, 0, query);
}

inline void first_query_ended(GLenum target) {
    query_ended(target, 0);
}

constexpr auto get_query = []<typename Value>(auto next, GLuint query, GLenum name, Value* result) {
    const HeldCount held = held_count(query);
    // With a query buffer, `result` is an offset.
    if (held.count == 0 || (name != GL_QUERY_RESULT && name != GL_QUERY_RESULT_NO_WAIT) ||
        (gl().has(feature::query_buffers) && gl().integer(GL_QUERY_BUFFER_BINDING) != 0))
        return next(query, name, result);
    next(query, GL_QUERY_RESULT, result);
    *result = held.is_yes_or_no
                  ? GL_TRUE
                  : std::min<std::uint64_t>(*result + held.count, std::numeric_limits<Value>::max());
};

/// The driver has forgotten the samples that passed before the query was interrupted.
constexpr auto begin_condition = [](auto next, GLuint query, GLenum mode) {
    if (held_count(query).count == 0 || mode < GL_QUERY_WAIT || mode > GL_QUERY_BY_REGION_NO_WAIT)
        return next(query, mode);
    current_context->skips_condition = true;
};

constexpr auto end_condition = [](auto next) {
    if (current_context == nullptr || !std::exchange(current_context->skips_condition, false)) next();
};

// Recordings.

constexpr auto pass = [](auto next, auto... args) { return next(args...); };

/// Any other hook stops a recording.
template <typename Handler>
constexpr bool goes_with_recording = []<typename... Allowed>(Allowed...) {
    return (std::is_same_v<Handler, Allowed> || ...);
}(clear, call_lists, swap, flush, get_error, get_proc_address);

}  // namespace capture::handlers
