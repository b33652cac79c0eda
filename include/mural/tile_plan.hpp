#pragma once

#include <mural/tile.hpp>

#include <cstddef>

namespace mural {

inline constexpr std::size_t default_memory_budget = std::size_t{96} << 20;

struct PlanOptions {
    Size size{};
    /// The part of the image to cover. All of it if empty.
    Rect region{};
    /// The size of each tile, guard band included. If empty, the plan chooses within the limits below.
    Size tile{};
    /// Pixels drawn beyond each side of a tile and then cut away.
    int guard_band = 0;
    /// No tile is larger, whatever `tile` says.
    Size largest_tile{16384, 16384};
    /// The area of the tiles that the plan chooses.
    std::int64_t tile_pixels = std::int64_t{4} << 20;
    /// Bytes for bands of rows, at `pixel_bytes` a pixel. A band is as high as a tile and at least one
    /// row, so a tall `tile` or a huge width can exceed it.
    std::size_t memory_budget = default_memory_budget;
    int pixel_bytes = 4;
};

/// Cuts an image of any size into tiles, in reading order. Each row of tiles is a band.
class TilePlan {
public:
    /// Throws `invalid_argument` for a region outside the image or a tile with no room inside its guard band.
    explicit TilePlan(const PlanOptions& options);

    [[nodiscard]] std::int64_t tile_count() const;
    [[nodiscard]] Tile tile(std::int64_t index) const;
    /// A tile of `tile_size` that keeps `kept`, for cutting one of the plan's tiles smaller.
    /// Throws `invalid_argument` if there is no such tile.
    [[nodiscard]] Tile tile_around(Rect kept, Size tile_size) const;

    [[nodiscard]] Rect region() const { return region_; }
    [[nodiscard]] int guard_band() const { return guard_band_; }
    /// The size of every tile's `rect`.
    [[nodiscard]] Size tile_size() const { return tile_size_; }
    [[nodiscard]] int band_height() const { return step_.height; }
    /// How many bands may be in memory at once.
    [[nodiscard]] int bands_in_flight() const { return bands_in_flight_; }

private:
    Size size_;
    Rect region_;
    int guard_band_;
    Rect reach_;
    Size step_;
    Size tile_size_;
    int bands_in_flight_;
};

}  // namespace mural
