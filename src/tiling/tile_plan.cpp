#include <mural/tile_plan.hpp>

#include "core/arithmetic.hpp"
#include "core/fail.hpp"

#include <algorithm>

namespace mural {
namespace {

/// One band fills while one is written; a third evens out bands that differ in cost.
constexpr std::size_t most_bands_in_flight = 3;

/// A supersampled plan is larger than any image. Up to here, sums of coordinates fit in an `int`.
constexpr int longest_side = 1 << 29;

/// Tiles as wide as the driver allows, as that keeps bands low, but no thinner than pays.
Size choose_tile(const PlanOptions& options, Size reach, std::size_t row_bytes) {
    const std::int64_t border = 2 * std::int64_t{options.guard_band};
    const std::int64_t widest = std::min(reach.width, options.largest_tile.width);
    const auto affordable =
        static_cast<std::int64_t>(std::max<std::size_t>(options.memory_budget / 2 / row_bytes, 1));
    const std::int64_t wanted = std::max({options.tile_pixels / widest, std::int64_t{256}, 4 * border});

    const auto height = std::min<std::int64_t>(
        {std::min(wanted, affordable) + border, options.largest_tile.height, reach.height});
    const auto width =
        std::min(std::max({options.tile_pixels / height, 4 * border, std::int64_t{1}}), widest);
    return {static_cast<int>(width), static_cast<int>(height)};
}

/// Along one axis: the pixels that each tile keeps, and the pixels that it draws.
std::pair<int, int> cut(int length, int reach, int tile, int guard_band, bool even_out) {
    if (reach <= tile) return {length, reach};
    int step = tile - 2 * guard_band;
    if (step < 1) {
        fail(ErrorCode::invalid_argument,
             "a guard band of {} pixels leaves nothing of a tile {} pixels across", guard_band, tile);
    }
    if (even_out) step = divide_up(length, divide_up(length, step));
    return {step, std::min(step + 2 * guard_band, reach)};
}

}  // namespace

TilePlan::TilePlan(const PlanOptions& options)
    : size_(options.size),
      region_(options.region == Rect{} ? Rect::of(options.size) : options.region),
      guard_band_(options.guard_band) {
    if (size_.empty() || std::max(size_.width, size_.height) > longest_side) check_image_size(size_);
    if (!Rect::of(size_).contains(region_)) {
        fail(ErrorCode::invalid_argument, "the region {} is not inside the image of {}", region_, size_);
    }
    if (guard_band_ < 0 || guard_band_ > max_image_side) {
        fail(ErrorCode::invalid_argument, "a guard band cannot be {} pixels wide", guard_band_);
    }
    if (options.pixel_bytes < 1) {
        fail(ErrorCode::invalid_argument, "a pixel cannot take {} bytes", options.pixel_bytes);
    }
    const bool chosen = options.tile == Size{};
    if ((!chosen && options.tile.empty()) || options.largest_tile.empty()) {
        fail(ErrorCode::invalid_argument, "tiles of {} are empty",
             chosen ? options.largest_tile : options.tile);
    }

    reach_ = region_.grown(guard_band_).intersected(Rect::of(size_));
    const std::size_t row_bytes = static_cast<std::size_t>(region_.width) * options.pixel_bytes;
    const Size tile = chosen ? choose_tile(options, reach_.size(), row_bytes)
                             : Rect::of(options.tile).intersected(Rect::of(options.largest_tile)).size();
    std::tie(step_.width, tile_size_.width) =
        cut(region_.width, reach_.width, tile.width, guard_band_, chosen);
    std::tie(step_.height, tile_size_.height) =
        cut(region_.height, reach_.height, tile.height, guard_band_, chosen);
    bands_in_flight_ = static_cast<int>(
        std::clamp<std::size_t>(options.memory_budget / (row_bytes * step_.height), 1, most_bands_in_flight));
}

std::int64_t TilePlan::tile_count() const {
    return Size{divide_up(region_.width, step_.width), divide_up(region_.height, step_.height)}.area();
}

Tile TilePlan::tile(std::int64_t index) const {
    if (index < 0 || index >= tile_count()) {
        fail(ErrorCode::invalid_argument, "there is no tile {} in a plan of {}", index, tile_count());
    }
    const int columns = divide_up(region_.width, step_.width);
    const Rect kept{region_.x + static_cast<int>(index % columns) * step_.width,
                    region_.y + static_cast<int>(index / columns) * step_.height, step_.width, step_.height};
    return tile_around(kept.intersected(region_), tile_size_);
}

Tile TilePlan::tile_around(Rect kept, Size tile_size) const {
    const Rect rect{std::max(reach_.x, std::min(kept.x - guard_band_, reach_.x_end() - tile_size.width)),
                    std::max(reach_.y, std::min(kept.y - guard_band_, reach_.y_end() - tile_size.height)),
                    tile_size.width, tile_size.height};
    if (!reach_.contains(rect) || !rect.contains(kept)) {
        fail(ErrorCode::invalid_argument, "no tile of {} in this plan can keep {}", tile_size, kept);
    }
    return {.image_size = size_, .rect = rect, .kept = kept};
}

}  // namespace mural
