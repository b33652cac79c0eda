#include <mural/render_image.hpp>

#include "core/fail.hpp"
#include "core/stopwatch.hpp"
#include "gl/context_state.hpp"
#include "gl/export/sweep.hpp"

namespace mural {
namespace {

/// Has the context current for a scope. Only the host knows the surface that its own context should have.
class Current {
public:
    explicit Current(ContextState& context) {
        if (context.role() == ContextState::Role::headless) switch_.emplace(context);
        context.require_current("this context");
    }

private:
    std::optional<ContextSwitch> switch_;
};

void check_driver(const Context& context, const RenderOptions& options, const Layout& layout) {
    const ContextInfo& info = context.info();
    if (!info.features.framebuffers) {
        fail(ErrorCode::unsupported, "render_image needs framebuffer objects, which {} lacks", info.renderer);
    }
    if (!layout.by_viewport) return;
    const Size drawn = layout.size * options.supersample;
    const Size view = shifted_viewport(layout.dress({drawn, Rect::of(drawn)}, 1)).size();
    if (std::max(view.width, drawn.width) > info.max_viewport.width ||
        std::max(view.height, drawn.height) > info.max_viewport.height) {
        fail(ErrorCode::too_large,
             "drawing {} is past the driver's viewport limit of {}: use CropMethod::projection "
             "and Tile::crop, which have no limit",
             drawn, info.max_viewport);
    }
}

}  // namespace

class Export::Run {
public:
    Run(const Context& context, const Destination& destination, RenderOptions options, DrawTile draw)
        : context_(context.alias()), options_(std::move(options)), layout_(options_), draw_(std::move(draw)) {
        const Current current(*context_.state());
        check_driver(context_, options_, layout_);
        outputs_.emplace(destination, options_, layout_.region.size());
        report_.size = layout_.region.size();

        const bool smoothed =
            options_.supersample > 1 || (options_.samples > 1 && context_.info().max_samples > 1);
        layers_apart_ = outputs_->has_layers() && smoothed;
        overview_is_due_ = options_.overview > 0;
        start_sweep(true, outputs_->has_layers() && !smoothed);
    }

    bool step() {
        if (state_ == State::published) return false;
        if (state_ == State::failed)
            fail(ErrorCode::invalid_argument, "this export has failed, and cannot go on");
        try {
            advance();
        } catch (...) {
            state_ = State::failed;
            sweep_.reset();
            outputs_.reset();
            throw;
        }
        return state_ == State::running;
    }

    [[nodiscard]] Progress progress() const {
        const std::int64_t total = layout_.region.size().area();
        return {static_cast<std::int64_t>(fraction_done_ * static_cast<double>(total)), total,
                report().seconds};
    }

    [[nodiscard]] RenderReport report() const {
        RenderReport report = report_;
        if (state_ == State::running) report.seconds = stopwatch_.seconds();
        return report;
    }

private:
    enum class State { running, published, failed };

    void start_sweep(bool color, bool layers) {
        sweep_.emplace(Commission{context_, options_, layout_, *outputs_, draw_, report_}, color, layers);
    }

    void advance() {
        if (options_.should_cancel && options_.should_cancel())
            fail(ErrorCode::cancelled, "the export was cancelled");
        if (!sweep_) {
            outputs_->publish();
            report_.seconds = stopwatch_.seconds();
            state_ = State::published;
            return;
        }
        draw_next();
        if (options_.on_progress) options_.on_progress(progress());
    }

    void draw_next() {
        const Current current(*context_.state());
        if (std::exchange(overview_is_due_, false)) return draw_overview();

        sweep_->step();
        const int sweeps = layers_apart_ ? 2 : 1;
        fraction_done_ = (sweeps_done_ + sweep_->fraction_done()) / sweeps;
        if (!sweep_->done()) return;
        sweep_.reset();
        if (++sweeps_done_ < sweeps) start_sweep(false, true);
    }

    void draw_overview() {
        const Size size = reduced(layout_.size, std::min(options_.overview, context_.info().max_target_size));
        Tile tile = layout_.dress({size, Rect::of(size), Rect::of(size)},
                                  static_cast<double>(size.width) / layout_.size.width);
        tile.overview = true;
        const TargetOptions target{.colors = {color_format_for(context_, outputs_->pixels.sample)}};
        Painter(context_, target, draw_, options_, report_).paint(tile);
    }

    Stopwatch stopwatch_;
    Context context_;
    RenderOptions options_;
    Layout layout_;
    DrawTile draw_;
    RenderReport report_;
    std::optional<Outputs> outputs_;
    std::optional<Sweep> sweep_;

    State state_ = State::running;
    bool overview_is_due_ = false;
    bool layers_apart_ = false;
    int sweeps_done_ = 0;
    double fraction_done_ = 0;
};

Export::Export(const Context& context, const Destination& destination, const RenderOptions& options,
               DrawTile draw)
    : run_(std::make_unique<Run>(context, destination, options, std::move(draw))) {}

Export::Export(Export&& other) noexcept = default;
Export& Export::operator=(Export&& other) noexcept = default;
Export::~Export() = default;

Export::Run& Export::run() const {
    if (!run_) fail(ErrorCode::stale_object, "this Export has been moved from");
    return *run_;
}

bool Export::step() {
    return run().step();
}

Progress Export::progress() const {
    return run().progress();
}

RenderReport Export::report() const {
    return run().report();
}

RenderReport render_image(const Context& context, const Destination& destination,
                          const RenderOptions& options, DrawTile draw) {
    const Current current(*context.state());
    Export job(context, destination, options, std::move(draw));
    while (job.step()) {
    }
    return job.report();
}

}  // namespace mural
