#pragma once

#include <mural/sink.hpp>

#include "core/workers.hpp"
#include "image/bytes.hpp"

#include <memory>
#include <vector>

namespace mural {

inline constexpr int pyramid_tile_side = 256;

/// The image's size and then each halving of it, rounded up, until no side is longer than `smallest`.
std::vector<Size> pyramid_levels(Size size, int smallest);

/// Cuts an image and all its halvings into square tiles, in one pass. Each level holds one row of tiles.
class PyramidSink : public ImageSink {
protected:
    struct Tile {
        ImageView pixels;  ///< Short at the right and bottom edges.
        int level;         ///< 0 is the full size.
        int column;
        int row;
        int worker;
    };

    PyramidSink(std::vector<Size> levels, int threads);

    /// Runs in parallel. The result must last until this worker's `store`.
    virtual ByteSpan encode(const Tile& tile) = 0;
    /// Gets each level's tiles in reading order, one at a time.
    virtual void store(const Tile& /*tile*/, ByteSpan /*encoded*/) {}

    const std::vector<Size> levels_;
    Workers workers_;

private:
    class Level;

    void write_rows(int /*y*/, ImageView rows) override { stages_.back()->write(rows); }

    std::vector<std::unique_ptr<ImageSink>> stages_;  ///< From the smallest level up.
};

}  // namespace mural
