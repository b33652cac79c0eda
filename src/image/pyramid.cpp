#include "image/pyramid.hpp"

#include "core/arithmetic.hpp"
#include "image/shrink.hpp"

namespace mural {

std::vector<Size> pyramid_levels(Size size, int smallest) {
    std::vector<Size> levels{size};
    while (std::max(size.width, size.height) > smallest) {
        size = {divide_up(size.width, 2), divide_up(size.height, 2)};
        levels.push_back(size);
    }
    return levels;
}

/// Cuts one level into tiles.
class PyramidSink::Level final : public ImageSink {
public:
    Level(PyramidSink& pyramid, int level)
        : ImageSink(pyramid.levels_[level], pyramid_tile_side), pyramid_(pyramid), level_(level) {}

private:
    void write_rows(int y, ImageView rows) override {
        constexpr int side = pyramid_tile_side;
        const int columns = divide_up(rows.size.width, side);
        const auto tile = [&](int index, int worker) {
            const Rect rect{index % columns * side, index / columns * side, side, side};
            return Tile{rows.part(rect.intersected(Rect::of(rows.size))), level_, index % columns,
                        (y + rect.y) / side, worker};
        };
        std::vector<ByteSpan> encoded(pyramid_.workers_.count());
        pyramid_.workers_.run(
            columns * divide_up(rows.size.height, side),
            [&](int index, int worker) { encoded[worker] = pyramid_.encode(tile(index, worker)); },
            [&](int index, int worker) { pyramid_.store(tile(index, worker), encoded[worker]); });
    }

    PyramidSink& pyramid_;
    int level_;
};

PyramidSink::PyramidSink(std::vector<Size> levels, int threads)
    : ImageSink(levels.front()), levels_(std::move(levels)), workers_(threads) {
    const auto add = [this](std::unique_ptr<ImageSink> stage) -> ImageSink& {
        return *stages_.emplace_back(std::move(stage));
    };
    int level = static_cast<int>(levels_.size()) - 1;
    add(std::make_unique<Level>(*this, level));
    while (level-- > 0) {
        ImageSink& halve = add(std::make_unique<ShrinkSink>(levels_[level], ShrinkAxis{2}, ShrinkAxis{2},
                                                            *stages_.back(), workers_));
        ImageSink& cut = add(std::make_unique<Level>(*this, level));
        add(std::make_unique<SplitSink>(cut, halve));
    }
}

}  // namespace mural
