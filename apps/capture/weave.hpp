#pragma once

#include "twins.hpp"

namespace capture {

/// Where the twins of one image are read from.
struct TwinReader {
    /// For twins that are textures. It can be used until `scope` ends.
    static TwinReader of(Scope& scope, const Image& image, Grid grid);

    Size size;
    Grid grid;
    /// Gets that part of a twin into the framebuffer that is bound for reading.
    std::function<void(int twin, Rect part)> select;
    /// How much of all twins together to read at a time. A GPU takes tens of microseconds to start each read.
    std::size_t band_bytes = std::size_t{64} << 20;
};

/// Reads an image's twins, a few rows at a time, and weaves them into rows of the large picture.
/// Rows count from the bottom, and are quickest to get from the top down.
class Weaver {
public:
    /// `type` is `GL_UNSIGNED_BYTE` or `GL_FLOAT`. It can be used until `scope` ends.
    Weaver(Scope& scope, TwinReader reader, GLenum type);

    /// Of an RGBA row.
    [[nodiscard]] std::size_t row_bytes() const { return twin_row_bytes_ * reader_.grid.side; }
    void weave_rgba(int y, std::uint8_t* row);
    /// For bytes only.
    void weave_rgb(int y, std::uint8_t* row);

private:
    /// That row of the twin at its left. The twins to the right follow, `twin_bytes_` apart.
    const std::uint8_t* fetch(int y);

    TwinReader reader_;
    GLenum type_;
    std::size_t twin_row_bytes_;
    int rows_at_once_;
    std::size_t twin_bytes_;
    std::unique_ptr<std::uint8_t[]> held_;
    /// The rows of each twin that are held.
    int first_ = 0;
    int end_ = 0;
};

}  // namespace capture
