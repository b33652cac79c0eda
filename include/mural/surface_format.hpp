#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace mural {

/// The buffers of a window or a pbuffer: what window systems call a pixel format or a config.
struct SurfaceFormat {
    int color_bits = 0;  ///< In the narrowest of red, green and blue.
    int alpha_bits = 0;
    int depth_bits = 0;
    int stencil_bits = 0;
    int samples = 0;
    bool double_buffered = false;

    friend constexpr bool operator==(SurfaceFormat, SurfaceFormat) = default;
};

struct SurfaceRequest {
    /// A format with less than this, in any field, is never taken.
    SurfaceFormat required{.color_bits = 8, .depth_bits = 16};
    /// Of the rest, the closest to this is taken.
    SurfaceFormat preferred{.color_bits = 8, .alpha_bits = 8, .depth_bits = 24, .stencil_bits = 8};
};

/// The index of the best format, or nothing if none meets `request.required`. The best lacks the
/// fewest preferred buffers, then is closest in colour, then in the rest. The earlier wins a tie.
std::optional<std::size_t> choose_surface_format(std::span<const SurfaceFormat> available,
                                                 const SurfaceRequest& request);

}  // namespace mural
