#include "image/shrink.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "core/simd.hpp"

#include <cmath>
#include <numeric>

namespace mural {
namespace {

constexpr int channels = 4;

/// Where a source pixel's centre is, on a scale on which output centres are whole numbers.
double position_of(int source, ShrinkAxis axis) {
    return (source + 0.5 - axis.offset) / axis.scale - 0.5;
}

int output_before(int source, ShrinkAxis axis) {
    return static_cast<int>(std::floor(position_of(source, axis)));
}

/// A row of floats as the pixels in which filtering is right.
MutableImageView as_light(std::vector<float>& floats, int width, PixelFormat like) {
    const ColorSpace space = like.space == ColorSpace::data ? ColorSpace::data : ColorSpace::linear;
    const Alpha alpha = like.has_alpha() ? Alpha::premultiplied : Alpha::none;
    return MutableImageView::packed(reinterpret_cast<std::uint8_t*>(floats.data()), {width, 1},
                                    {Channels::rgba, Sample::f32, alpha, space});
}

MURAL_VECTORISED void add_weighted(const float* __restrict row, std::size_t count,
                                   std::array<float, 2> weights, float* __restrict first,
                                   float* __restrict second) {
    // Zero times an infinite value would put a NaN into a row that the filter does not reach.
    if (weights[1] == 0) {
        for (std::size_t i = 0; i < count; ++i) first[i] += weights[0] * row[i];
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        first[i] += weights[0] * row[i];
        second[i] += weights[1] * row[i];
    }
}

/// A `ShrinkSink` with threads of its own.
class StandaloneShrink final : public ImageSink {
public:
    StandaloneShrink(ImageSink& next, Size size, int threads)
        : ImageSink(size),
          workers_(threads),
          shrink_(size, {static_cast<double>(size.width) / next.size().width},
                  {static_cast<double>(size.height) / next.size().height}, next, workers_) {}

private:
    void write_rows(int /*y*/, ImageView rows) override { shrink_.write(rows); }
    void publish() override { shrink_.finish(); }

    Workers workers_;
    ShrinkSink shrink_;
};

}  // namespace

ShrinkSink::ShrinkSink(Size size, ShrinkAxis across, ShrinkAxis down, ImageSink& next, Workers& workers)
    : ImageSink(size), down_(down), next_(next), workers_(workers) {
    if (across.scale < 1 || down.scale < 1) {
        fail(ErrorCode::invalid_argument, "{} pixels cannot shrink to {}", size, next.size());
    }

    const int width = next.size().width;
    for (int x = 0; x < width; ++x) {
        const double centre = across.offset + (x + 0.5) * across.scale;
        const int first = std::max(0, static_cast<int>(std::floor(centre - across.scale + 0.5)));
        const int end = std::min(size.width, static_cast<int>(std::ceil(centre + across.scale - 0.5)));
        taps_.push_back({first, end - first, weights_.size()});
        for (int source = first; source < end; ++source) {
            weights_.push_back(static_cast<float>(1 - std::abs(position_of(source, across) - x)));
        }
        const auto own = weights_.end() - (end - first);
        const float total = std::accumulate(own, weights_.end(), 0.0F);
        std::for_each(own, weights_.end(), [total](float& weight) { weight /= total; });
    }

    // A slice's sums should stay in a core's own cache.
    constexpr double slice_source_pixels = 1024;
    const int slice_outputs = std::max(8, static_cast<int>(slice_source_pixels / across.scale));
    for (int first = 0; first < width; first += slice_outputs) {
        const int outputs = std::min(slice_outputs, width - first);
        const Taps last = taps_[first + outputs - 1];
        const std::vector<float> zeros(std::size_t{channels} *
                                       (last.first + last.count - taps_[first].first));
        slices_.push_back({first, outputs, taps_[first].first, {zeros, zeros}});
    }
}

ShrinkSink::RowStep ShrinkSink::step_for(int y) {
    const int upper = output_before(y, down_);
    const auto lower_weight = static_cast<float>(position_of(y, down_) - upper);
    totals_ = {totals_[0] + 1 - lower_weight, totals_[1] + lower_weight};

    const int done = y + 1 == size().height ? 2 : output_before(y + 1, down_) - upper;
    const RowStep step{{1 - lower_weight, lower_weight}, totals_, upper, done};
    if (done > 0) totals_ = {totals_[1], 0};
    return step;
}

void ShrinkSink::write_rows(int y, ImageView rows) {
    steps_.clear();
    for (int row = 0; row < rows.size.height; ++row) steps_.push_back(step_for(y + row));
    const int height = next_.size().height;
    const int first = std::clamp(steps_.front().first_done, 0, height);
    const int count = std::clamp(steps_.back().first_done + steps_.back().done, 0, height) - first;

    if (output_.size().height < std::max(count, 1)) {
        // Few bits of premultiplied colour would lose the colour of faint pixels.
        PixelFormat format = rows.format;
        if (format.has_alpha() && !format.is_float()) format.alpha = Alpha::straight;
        output_ = Image({next_.size().width, count + 2}, format);
    }
    const MutableImageView output = output_.view().rows(0, count);
    workers_.run(static_cast<int>(slices_.size()),
                 [&](int slice, int) { shrink_slice(slices_[slice], rows, output, first); });
    if (count > 0) next_.write(output);
}

void ShrinkSink::shrink_slice(Slice& slice, ImageView rows, MutableImageView output, int output_y) const {
    std::vector<float> light(slice.sums[0].size());
    std::vector<float> scratch(std::size_t{channels} * slice.outputs);
    const int width = static_cast<int>(light.size()) / channels;

    for (int y = 0; y < rows.size.height; ++y) {
        const RowStep& step = steps_[y];
        convert_pixels(rows.part({slice.first_source, y, width, 1}), as_light(light, width, rows.format));
        add_weighted(light.data(), light.size(), step.weights, slice.sums[0].data(), slice.sums[1].data());

        for (int i = 0; i < step.done; ++i) {
            const int row = step.first_done + i - output_y;
            if (row >= 0 && row < output.size.height) {
                finish_row(slice, step.totals.at(i), scratch,
                           output.part({slice.first_output, row, slice.outputs, 1}));
            }
            std::fill(slice.sums[0].begin(), slice.sums[0].end(), 0.0F);
            std::swap(slice.sums[0], slice.sums[1]);
        }
    }
}

void ShrinkSink::finish_row(Slice& slice, float total, std::vector<float>& scratch,
                            MutableImageView output) const {
    const float normalise = 1 / total;
    float* out = scratch.data();
    for (int x = 0; x < slice.outputs; ++x) {
        const Taps taps = taps_[slice.first_output + x];
        const float* in = &slice.sums[0][std::size_t{channels} * (taps.first - slice.first_source)];
        std::array<float, channels> sum{};
        for (int tap = 0; tap < taps.count; ++tap, in += channels) {
            for (int c = 0; c < channels; ++c) sum[c] += weights_[taps.weights + tap] * in[c];
        }
        for (const float value : sum) *out++ = value * normalise;
    }
    convert_pixels(as_light(scratch, slice.outputs, output.format), output);
}

std::unique_ptr<ImageSink> shrink_into(ImageSink& smaller, Size size, int threads) {
    return std::make_unique<StandaloneShrink>(smaller, size, threads);
}

}  // namespace mural
