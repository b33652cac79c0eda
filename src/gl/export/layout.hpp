#pragma once

#include <mural/render_image.hpp>

namespace mural {

/// The geometry that an export's options come to, in the pixels of the file.
struct Layout {
    /// Throws `invalid_argument` or `too_large` for any option that makes no sense.
    explicit Layout(const RenderOptions& options);

    Size size;
    Rect region;
    double pixel_scale = 1;
    std::array<double, 2> view_scale{1, 1};
    int guard_band = 0;
    bool by_viewport;

    /// Fills in what a plan does not know, for a tile that is drawn `factor` times as large as the file.
    [[nodiscard]] Tile dress(Tile tile, double factor) const;
};

/// The viewport that shows the whole view, placed so that the target covers the tile.
Rect shifted_viewport(const Tile& tile);

}  // namespace mural
