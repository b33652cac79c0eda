#pragma once

#include "twins.hpp"

namespace capture {

/// Reads an image's twins, a few rows at a time, and weaves them into rows of the large picture.
/// Rows count from the bottom, and are quickest to get from the top down.
class Weaver {
public:
    /// `type` is `GL_UNSIGNED_BYTE` or `GL_FLOAT`. It can be used until `scope` ends.
    Weaver(Scope& scope, const Image& image, Grid grid, GLenum type);

    /// Of an RGBA row.
    [[nodiscard]] std::size_t row_bytes() const { return twin_row_bytes_ * grid_.side; }
    void weave_rgba(int y, std::uint8_t* row);
    /// For bytes only.
    void weave_rgb(int y, std::uint8_t* row);

private:
    /// That row of the twin at its left. The twins to the right follow, `twin_bytes_` apart.
    const std::uint8_t* fetch(int y);

    TwinFramebuffer framebuffer_;
    Size size_;
    Grid grid_;
    GLenum type_;
    std::size_t twin_row_bytes_;
    int rows_at_once_;
    std::size_t twin_bytes_;
    std::vector<std::uint8_t> held_;
    /// The rows of each twin that are held.
    int first_ = 0;
    int end_ = 0;
};

}  // namespace capture
