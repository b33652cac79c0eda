#pragma once

#include "core/workers.hpp"
#include "gl/export/layout.hpp"
#include "gl/export/painter.hpp"
#include "gl/export/stream.hpp"
#include "image/shrink.hpp"

#include <deque>

namespace mural {

/// What the sweeps of one export have in common. It outlives them.
struct Commission {
    const Context& context;
    const RenderOptions& options;
    const Layout& layout;
    const Outputs& outputs;
    const DrawTile& draw;
    RenderReport& report;
};

/// One trip over the picture, tile by tile: for the colour, for the layers, or for both.
class Sweep {
public:
    Sweep(const Commission& commission, bool color, bool layers);

    [[nodiscard]] bool done() const { return pieces_.empty() && next_tile_ == plan_.tile_count(); }
    [[nodiscard]] double fraction_done() const;

    /// Draws one tile and hands it on. After the last, it waits until the sinks have every row.
    void step();

private:
    [[nodiscard]] TargetOptions target_options(bool layers) const;
    [[nodiscard]] TilePlan make_plan(const TargetOptions& target) const;
    Tile next_tile();
    bool halve_tiles();
    RenderTarget& paint(const Tile& tile);

    Commission commission_;
    bool color_;
    /// How many times as large as the file the picture is drawn, and how much of that shaders take back.
    /// The plan is in the pixels that are read.
    int factor_;
    int gpu_shrink_;
    TargetOptions target_;
    TilePlan plan_;
    Painter painter_;
    /// Keeps the picture of a blank tile.
    Painter blank_painter_;
    RenderTarget* blank_ = nullptr;

    Workers shrink_workers_;
    std::optional<ShrinkSink> shrink_;
    std::vector<std::unique_ptr<Stream>> streams_;

    /// Less than the plan's once memory has run out.
    Size tile_size_;
    std::int64_t next_tile_ = 0;
    /// What is left of the plan's latest tile.
    std::deque<Rect> pieces_;
    std::int64_t pixels_done_ = 0;
};

}  // namespace mural
