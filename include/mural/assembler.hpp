#pragma once

#include <mural/sink.hpp>
#include <mural/tile_plan.hpp>

#include <memory>
#include <vector>

namespace mural {

enum class RowOrder { top_down, bottom_up };

/// Joins tiles from any source into bands, and writes each full band to a sink on another thread.
/// When the sink lags, the next band's first tile waits. A sink's exception comes out of a later call.
/// One thread at a time may use an assembler.
class Assembler {
public:
    /// `sink` has the size of the plan's region and must outlive the assembler. Bands are held in `format`.
    Assembler(const TilePlan& plan, ImageSink& sink, PixelFormat format,
              RowOrder memory = RowOrder::top_down);
    ~Assembler();
    Assembler(const Assembler&) = delete;
    Assembler& operator=(const Assembler&) = delete;

    /// Takes all of a tile's `rect`, and copies the part that is kept. Bands must come in order; the
    /// tiles within one need not. Throws `invalid_argument` otherwise, and for a tile that comes twice.
    void add(const Tile& tile, ImageView pixels);

    /// Instead of `add`, for a source that can write in place: fill `place(kept)`, then `commit(kept)`.
    [[nodiscard]] MutableImageView place(Rect kept);
    void commit(Rect kept);

    /// Waits until the sink has taken every row. The caller then finishes the sink.
    void flush();
    /// `flush()`, then the sink's `finish()`.
    void finish();

    /// How long the sink has worked, on its own thread.
    [[nodiscard]] double sink_seconds() const;

private:
    class Bands;

    [[nodiscard]] Rect current_band() const;

    Rect region_;
    int band_height_;
    ImageSink& sink_;
    std::unique_ptr<Bands> bands_;
    MutableImageView band_;
    int rows_done_ = 0;
    std::int64_t pixels_in_band_ = 0;
    std::vector<int> rows_in_column_;
};

}  // namespace mural
