#pragma once

#include <mural/sink.hpp>

#include "core/workers.hpp"

#include <array>
#include <vector>

namespace mural {

/// Along one axis, output pixel i covers source pixels from `offset + i * scale` to `offset + (i + 1) *
/// scale`.
struct ShrinkAxis {
    double scale = 1;  ///< At least 1.
    int offset = 0;
};

/// Shrinks rows as they stream by, with a tent filter that reaches the centres of the neighbouring
/// output pixels. Filters with negative lobes are sharper, but in linear light they draw a dark ring
/// around every bright edge.
class ShrinkSink final : public ImageSink {
public:
    /// `next` and `workers` must outlive it.
    ShrinkSink(Size size, ShrinkAxis across, ShrinkAxis down, ImageSink& next, Workers& workers);

private:
    /// The source pixels that make one output pixel.
    struct Taps {
        int first;
        int count;
        std::size_t weights;  ///< Where they start in `weights_`.
    };
    /// A range of output columns, which one worker takes through a whole band.
    struct Slice {
        int first_output;
        int outputs;
        int first_source;
        std::array<std::vector<float>, 2> sums;  ///< For the output row being made, and the next.
    };
    /// What one source row adds to the two sums, and the output rows that it completes.
    struct RowStep {
        std::array<float, 2> weights;
        std::array<float, 2> totals;
        int first_done;
        int done;
    };

    void write_rows(int y, ImageView rows) override;
    void publish() override { next_.finish(); }

    RowStep step_for(int y);
    void shrink_slice(Slice& slice, ImageView rows, MutableImageView output, int output_y) const;
    void finish_row(Slice& slice, float total, std::vector<float>& scratch, MutableImageView output) const;

    ShrinkAxis down_;
    ImageSink& next_;
    Workers& workers_;
    std::vector<Taps> taps_;
    std::vector<float> weights_;
    std::vector<Slice> slices_;
    std::vector<RowStep> steps_;
    std::array<float, 2> totals_{};
    Image output_;
};

}  // namespace mural
