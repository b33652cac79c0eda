#pragma once

#include "gl/context_state.hpp"
#include "gl/state_guard.hpp"

#include <initializer_list>
#include <span>

namespace mural {

/// A shader program from one text, which is compiled with `VERTEX`, `GEOMETRY` or `FRAGMENT` defined.
class Program {
public:
    /// `parts` are joined after the version line that suits the context. Throws `gl_error` with the log.
    Program(ContextState& context, std::initializer_list<std::string_view> parts, bool has_geometry = false);

    [[nodiscard]] GLuint name() const { return object_.name(); }

    /// Each needs the program to be in use. The floats are a scalar, a vector, or a 3 x 3 or 4 x 4 matrix.
    void set(const char* uniform, int value) const;
    void set(const char* uniform, std::span<const float> values) const;
    void set(const char* uniform, std::initializer_list<float> values) const {
        set(uniform, std::span(values.begin(), values.size()));
    }
    [[nodiscard]] GLint location(const char* uniform) const;

private:
    const Gl* gl_;
    GlObject object_;
    /// By address, as the names are literals.
    mutable std::map<const char*, GLint> locations_;
};

/// A fragment shader that covers the viewport. It gets `vec2 place`, from 0 to 1, and writes `result`.
class ScreenProgram : public Program {
public:
    ScreenProgram(ContextState& context, std::string_view fragment_shader);

    /// Draws with the program, which is in use.
    void draw(ContextState& context) const;

private:
    GlObject no_vertices_;
};

}  // namespace mural
