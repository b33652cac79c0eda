#include <mural/assembler.hpp>

#include "core/fail.hpp"
#include "core/stopwatch.hpp"

#include <condition_variable>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace mural {
namespace {

void check_is_in(Rect band, Rect kept) {
    if (band.contains(kept)) return;
    fail(ErrorCode::invalid_argument, "the tile {} is out of order: the band to fill is {}", kept, band);
}

}  // namespace

/// A ring of bands between the caller's thread, which fills them, and a thread that writes them.
class Assembler::Bands {
public:
    Bands(ImageSink& sink, Size size, PixelFormat format, RowOrder order, int count)
        : sink_(sink), size_(size), format_(format), order_(order), ring_(count), writer_([this] {
              write();
          }) {}

    ~Bands() {
        {
            const std::lock_guard lock(mutex_);
            closing_ = true;
        }
        changed_.notify_all();
        writer_.join();
    }

    MutableImageView begin_band(int height) {
        wait_until_unwritten_is_at_most(ring_.size() - 1);
        Slot& slot = ring_[filled_ % ring_.size()];
        if (slot.memory.size().empty()) slot.memory = Image(size_, format_);
        const MutableImageView rows = slot.memory.view().rows(0, height);
        slot.rows = order_ == RowOrder::top_down ? rows : rows.flipped();
        return slot.rows;
    }

    void end_band() {
        const std::lock_guard lock(mutex_);
        ++filled_;
        changed_.notify_all();
    }

    void wait_until_unwritten_is_at_most(std::size_t count) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return filled_ - written_ <= count || failure_; });
        if (failure_) std::rethrow_exception(failure_);
    }

    double sink_seconds() {
        const std::lock_guard lock(mutex_);
        return sink_seconds_;
    }

private:
    struct Slot {
        Image memory;
        MutableImageView rows;
    };

    void write() {
        std::unique_lock lock(mutex_);
        while (!failure_) {
            changed_.wait(lock, [this] { return closing_ || written_ < filled_; });
            if (closing_) return;

            lock.unlock();
            const Stopwatch stopwatch;
            std::exception_ptr failure;
            try {
                sink_.write(ring_[written_ % ring_.size()].rows);
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();

            failure_ = failure;
            sink_seconds_ += stopwatch.seconds();
            ++written_;
            changed_.notify_all();
        }
    }

    ImageSink& sink_;
    Size size_;
    PixelFormat format_;
    RowOrder order_;
    std::vector<Slot> ring_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t filled_ = 0;
    std::size_t written_ = 0;
    double sink_seconds_ = 0;
    std::exception_ptr failure_;
    bool closing_ = false;
    std::thread writer_;
};

Assembler::Assembler(const TilePlan& plan, ImageSink& sink, PixelFormat format, RowOrder memory)
    : region_(plan.region()), band_height_(plan.band_height()), sink_(sink) {
    if (sink.size() != region_.size()) {
        fail(ErrorCode::invalid_argument, "the sink takes {} pixels, but the plan covers {}", sink.size(),
             region_.size());
    }
    bands_ = std::make_unique<Bands>(sink, current_band().size(), format, memory, plan.bands_in_flight());
}

Assembler::~Assembler() = default;

Rect Assembler::current_band() const {
    return region_.intersected({region_.x, region_.y + rows_done_, region_.width, band_height_});
}

void Assembler::add(const Tile& tile, ImageView pixels) {
    if (pixels.size != tile.rect.size()) {
        fail(ErrorCode::invalid_argument, "a tile of {} came with {} pixels", tile.rect.size(), pixels.size);
    }
    convert_pixels(pixels.part(tile.kept.relative_to(tile.rect)), place(tile.kept));
    commit(tile.kept);
}

MutableImageView Assembler::place(Rect kept) {
    const Rect band = current_band();
    check_is_in(band, kept);
    if (band_.size.empty()) {
        band_ = bands_->begin_band(band.height);
        rows_in_column_.assign(band.width, 0);
    }
    return band_.part(kept.relative_to(band));
}

void Assembler::commit(Rect kept) {
    check_is_in(current_band(), kept);
    if (band_.size.empty()) {
        fail(ErrorCode::invalid_argument, "the tile {} was committed before it was placed", kept);
    }
    // Counted twice, a tile would send the band off with stale memory where another belongs.
    const std::span columns = std::span(rows_in_column_).subspan(kept.x - region_.x, kept.width);
    int fullest = 0;
    for (const int rows : columns) fullest = std::max(fullest, rows);
    if (fullest + kept.height > band_.size.height) {
        fail(ErrorCode::invalid_argument, "the tile {}, or a part of it, came twice", kept);
    }
    for (int& rows : columns) rows += kept.height;

    pixels_in_band_ += kept.size().area();
    if (pixels_in_band_ < band_.size.area()) return;

    rows_done_ += band_.size.height;
    pixels_in_band_ = 0;
    band_ = {};
    bands_->end_band();
}

void Assembler::flush() {
    bands_->wait_until_unwritten_is_at_most(0);
}

void Assembler::finish() {
    flush();
    sink_.finish();
}

double Assembler::sink_seconds() const {
    return bands_->sink_seconds();
}

}  // namespace mural
