#pragma once

#include <mural/render_image.hpp>
#include <mural/render_target.hpp>

namespace mural {

/// The target format in which the callback's values come out as they would in the host's window.
TextureFormat color_format_for(const Context& context, Sample sample);

/// Runs the callback for one tile after another, on a target of its own.
class Painter {
public:
    /// `draw`, `options` and `report` must outlive it. `target.size` is not used.
    Painter(const Context& context, TargetOptions target, const DrawTile& draw, const RenderOptions& options,
            RenderReport& report);

    /// Returns the target, which then holds the tile. Throws `out_of_memory` if a smaller tile might work.
    RenderTarget& paint(Tile tile);

private:
    Drawn attempt(Tile& tile);

    const Context& context_;
    TargetOptions target_options_;
    const DrawTile& draw_;
    const RenderOptions& options_;
    RenderReport& report_;
    std::unique_ptr<RenderTarget> target_;
};

}  // namespace mural
