#pragma once

#include <string>
#include <string_view>

namespace capture::glsl {

/// The `vec4` that `patch` declares: a twin's offset in x and y, and in w the bias for levels of detail.
inline constexpr const char* twin_uniform = "mural_twin";

/// What a shader's text shows that it may do. Code that the preprocessor drops counts too.
struct Traits {
    bool reads_position = false;
    bool samples = false;
    /// Reads or measures textures in texels, so that a larger texture cannot stand in.
    bool counts_texels = false;
    /// Takes many samples, as a blur does.
    bool filters = false;
    bool discards = false;
    bool writes_buffers = false;
    bool has_subroutines = false;

    void add(std::string_view source);
};

/// A fragment shader in which `gl_FragCoord` is the twin's place. With `bias_textures`, its texture lookups
/// take the bias too.
std::string patch(std::string_view source, bool bias_textures);

}  // namespace capture::glsl
