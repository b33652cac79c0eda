#include <mural/surface_format.hpp>

#include "core/fail.hpp"
#include "platform/native_context.hpp"

#include <algorithm>
#include <array>

namespace mural {
namespace {

/// Colour first.
std::array<int, 6> fields(SurfaceFormat format) {
    return {format.color_bits,   format.alpha_bits, format.depth_bits,
            format.stencil_bits, format.samples,    format.double_buffered ? 1 : 0};
}

/// Lower is better. Empty if the format will not do.
std::optional<std::array<std::int64_t, 4>> cost(SurfaceFormat format, const SurfaceRequest& request) {
    const auto has = fields(format);
    const auto required = fields(request.required);
    const auto preferred = fields(request.preferred);
    std::int64_t missing = 0;
    std::int64_t color_distance = 0;
    std::int64_t shortfall = 0;
    std::int64_t excess = 0;
    for (std::size_t i = 0; i < has.size(); ++i) {
        if (has[i] < required[i]) return std::nullopt;
        const std::int64_t wanted = std::max(preferred[i], required[i]);
        if (wanted > 0 && has[i] == 0) ++missing;
        (i == 0 ? color_distance : has[i] < wanted ? shortfall : excess) += std::abs(wanted - has[i]);
    }
    return std::array{missing, color_distance, shortfall, excess};
}

}  // namespace

std::optional<std::size_t> choose_surface_format(std::span<const SurfaceFormat> available,
                                                 const SurfaceRequest& request) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < available.size(); ++i) {
        const auto own = cost(available[i], request);
        if (own && (!best || own < cost(available[*best], request))) best = i;
    }
    return best;
}

std::size_t require_surface_format(std::span<const SurfaceFormat> available, const SurfaceRequest& request) {
    if (const auto best = choose_surface_format(available, request)) return *best;
    const SurfaceFormat& need = request.required;
    fail(ErrorCode::no_surface_format,
         "none of its {} surface formats has {} colour, {} alpha, {} depth and {} stencil bits with {} "
         "samples{}",
         available.size(), need.color_bits, need.alpha_bits, need.depth_bits, need.stencil_bits, need.samples,
         need.double_buffered ? ", double-buffered" : "");
}

void check_pbuffer_size(Size size, Size largest) {
    if (!largest.empty() && !Rect::of(largest).contains(Rect::of(size))) {
        fail(ErrorCode::too_large, "a pbuffer of {} is past the driver's limit of {}", size, largest);
    }
}

}  // namespace mural
