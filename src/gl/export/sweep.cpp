#include "gl/export/sweep.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "core/stopwatch.hpp"
#include "gl/context_state.hpp"

namespace mural {
namespace {

/// A software renderer's target counts as the process's own memory, and a smaller one stays in the cache.
constexpr std::int64_t software_target_bytes = std::int64_t{32} << 20;
/// It pays to go smaller still when a tile costs only what it shows.
constexpr std::int64_t culled_software_target_bytes = std::int64_t{8} << 20;
constexpr std::int64_t hardware_target_bytes = std::int64_t{256} << 20;
/// Tiles near a driver's limit are known to come back blank.
constexpr int longest_chosen_side = 8192;
constexpr int shortest_halved_side = 16;

int bytes_per_pixel(const TargetOptions& target) {
    int color = 0;
    for (const TextureFormat format : target.colors) color += pixel_format(format).pixel_bytes();
    constexpr int depth = 4;
    return target.samples > 1 ? color + target.samples * (color + depth) : color + depth;
}

}  // namespace

Sweep::Sweep(const Commission& commission, bool color, bool layers)
    : commission_(commission),
      color_(color),
      factor_(color ? commission.options.supersample : 1),
      gpu_shrink_(finishes_on_gpu(commission.context, commission.options.transfer) ? factor_ : 1),
      target_(target_options(layers)),
      plan_(make_plan(target_)),
      painter_(commission.context, target_, commission.draw, commission.options, commission.report),
      blank_painter_(commission.context, {.colors = target_.colors}, commission.draw, commission.options,
                     commission.report),
      shrink_workers_(commission.options.file.threads),
      tile_size_(plan_.tile_size()) {
    const auto& [context, options, layout, outputs, draw, report] = commission;
    if (color) {
        ImageSink* sink = outputs.color;
        if (factor_ > gpu_shrink_) {
            const Rect wanted = (layout.region * factor_).relative_to(plan_.region());
            const auto scale = static_cast<double>(factor_);
            sink = &shrink_.emplace(plan_.region().size(), ShrinkAxis{scale, wanted.x},
                                    ShrinkAxis{scale, wanted.y}, *sink, shrink_workers_);
        }
        streams_.push_back(
            color_stream(context, plan_, *sink, outputs.pixels, options.transfer, gpu_shrink_, report));
    }
    if (layers) {
        streams_.push_back(
            layer_stream(context, plan_, outputs, options.layers.projection.value_or(MatrixD{}), report));
    }
}

TargetOptions Sweep::target_options(bool layers) const {
    const Context& context = commission_.context;
    TargetOptions target{
        .colors = {color_format_for(context, commission_.outputs.pixels.sample)},
        .samples = color_ ? std::min(commission_.options.samples, context.info().max_samples) : 0};
    if (layers) {
        for (const TextureFormat format : layer_attachments(commission_.outputs))
            target.colors.push_back(format);
    }
    return target;
}

TilePlan Sweep::make_plan(const TargetOptions& target) const {
    const auto& [context, options, layout, outputs, draw, report] = commission_;
    const int cpu_shrink = factor_ / gpu_shrink_;
    const bool chosen = options.tile == Size{};
    const int longest = std::min(context.info().max_target_size,
                                 chosen && layout.guard_band == 0 ? longest_chosen_side : INT32_MAX) /
                        gpu_shrink_;
    const std::int64_t target_bytes = context.info().hardware ? hardware_target_bytes
                                      : options.is_blank      ? culled_software_target_bytes
                                                              : software_target_bytes;

    // The shrinking filter reaches into the neighbouring pixels.
    const Rect region =
        factor_ > gpu_shrink_ ? layout.region.grown(1).intersected(Rect::of(layout.size)) : layout.region;
    const int margin = gpu_shrink_ > 1 ? 1 : 0;
    const auto side = [&](int drawn) {
        return drawn > 0 ? std::max(drawn / gpu_shrink_, 1 + 2 * margin) : drawn;
    };

    int band_bytes = color_ ? outputs.pixels.pixel_bytes() : 0;
    for (const LayerOutput& layer : {outputs.depth, outputs.normals, outputs.ids}) {
        if (layer.sink != nullptr && factor_ == 1) band_bytes += layer.pixels.pixel_bytes();
    }
    return TilePlan({.size = layout.size * cpu_shrink,
                     .region = region * cpu_shrink,
                     .tile = {side(options.tile.width), side(options.tile.height)},
                     .guard_band = std::min(layout.guard_band * cpu_shrink + margin, max_image_side),
                     .largest_tile = {longest, longest},
                     .tile_pixels = target_bytes / bytes_per_pixel(target) / gpu_shrink_ / gpu_shrink_,
                     .memory_budget = options.memory_budget,
                     .pixel_bytes = band_bytes});
}

double Sweep::fraction_done() const {
    return static_cast<double>(pixels_done_) / static_cast<double>(plan_.region().size().area());
}

/// The tile around the first piece, which is cut until it fits.
Tile Sweep::next_tile() {
    if (pieces_.empty()) pieces_.push_back(plan_.tile(next_tile_++).kept);
    for (;;) {
        const Rect piece = pieces_.front();
        const Size planned = plan_.tile_size();
        const int border = 2 * plan_.guard_band();
        const bool too_wide = tile_size_.width < planned.width && piece.width + border > tile_size_.width;
        const bool too_high = tile_size_.height < planned.height && piece.height + border > tile_size_.height;
        if (!too_wide && !too_high) return plan_.tile_around(piece, tile_size_);

        Rect first = piece;
        Rect rest = piece;
        if (too_wide) {
            first.width = tile_size_.width - border;
            rest = {first.x_end(), piece.y, piece.width - first.width, piece.height};
        } else {
            first.height = tile_size_.height - border;
            rest = {piece.x, first.y_end(), piece.width, piece.height - first.height};
        }
        pieces_.front() = rest;
        pieces_.push_front(first);
    }
}

bool Sweep::halve_tiles() {
    int& longer = tile_size_.width >= tile_size_.height ? tile_size_.width : tile_size_.height;
    const int kept = longer - 2 * plan_.guard_band();
    if (kept < 2 * shortest_halved_side) return false;
    longer -= kept / 2;
    return true;
}

RenderTarget& Sweep::paint(const Tile& tile) {
    const auto& is_blank = commission_.options.is_blank;
    if (!is_blank || !is_blank(tile)) return painter_.paint(tile);
    if (blank_ == nullptr || blank_->size() != tile.rect.size()) {
        blank_ = nullptr;  // Painting may throw after it has dropped the old target.
        blank_ = &blank_painter_.paint(tile);
    }
    return *blank_;
}

void Sweep::step() {
    const auto& [context, options, layout, outputs, draw, report] = commission_;
    const Stopwatch stopwatch;
    const Tile tile = next_tile();
    const Tile drawn = layout.dress(
        {tile.image_size * gpu_shrink_, tile.rect * gpu_shrink_, tile.kept * gpu_shrink_}, factor_);
    RenderTarget* target = nullptr;
    try {
        target = &paint(drawn);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::out_of_memory || !halve_tiles()) throw;
        return;
    }
    // A software renderer must finish before it can be read anyway, and this puts the time where it belongs.
    if (!context.info().hardware) context.state()->gl().Finish();
    report.draw_seconds += stopwatch.seconds();
    ++report.tiles;
    if (color_) {
        report.tile_size = target->size();
        report.samples = std::max(report.samples, target->samples());
    }

    for (const auto& stream : streams_) stream->take(tile, *target);
    pixels_done_ += tile.kept.size().area();
    pieces_.pop_front();
    if (!done()) return;

    const Stopwatch waiting;
    for (const auto& stream : streams_) stream->flush();
    report.wait_seconds += waiting.seconds();
}

}  // namespace mural
