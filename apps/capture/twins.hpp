#pragma once

#include "framebuffer.hpp"

#include <span>

namespace capture {

/// The places within a window's pixel that the twins stand for, row by row from the bottom left.
struct Grid {
    int side = 1;

    [[nodiscard]] int count() const { return side * side; }
    /// From the pixel's centre, in pixels.
    [[nodiscard]] std::array<float, 2> offset(int twin) const {
        const auto along = [&](int step) { return (static_cast<float>(step) + 0.5F) / side - 0.5F; };
        return {along(twin % side), along(twin / side)};
    }
};

/// How a copy is turned over. Places within each pixel turn over with it.
struct Mirror {
    bool across = false;
    bool down = false;

    [[nodiscard]] int source_of(int twin, Grid grid) const {
        const auto turn = [&](int step, bool turned) { return turned ? grid.side - 1 - step : step; };
        return turn(twin / grid.side, down) * grid.side + turn(twin % grid.side, across);
    }
};

/// Where an image's pixels came from. It follows them from image to image, until they reach the window.
struct Lineage {
    /// Some were drawn for this shot, in full detail.
    bool drawn = false;
    bool computed = false;
    /// Some were drawn for an earlier frame.
    bool cached = false;
    /// Some were uploaded, and are shown pixel for pixel.
    bool uploaded = false;
    /// Some went through a framebuffer of the program's own in this take.
    bool reworked = false;
    /// A line for each part that has only the window's detail.
    std::set<std::string> notes;

    void add(const Lineage& other);
    /// Whether it is more than a toolkit's answer to an expose event, although nothing was drawn.
    [[nodiscard]] bool is_collage() const { return reworked || (uploaded && !cached); }
};

/// One of the program's images, during a take.
struct Image {
    Lineage lineage;
    /// All of it was cleared, and nothing has been drawn since.
    bool is_blank = false;

    /// Of the viewport of the last draw, as textures are often larger than what they hold.
    Size used;

    /// As it was when the twins were made.
    Attachment shape;
    std::vector<Owned> twins;
    /// The twins woven into one large texture, until they change.
    Owned merged;
};

/// The twins of all images, within a budget. Once they outgrow it, each image keeps a single twin, so that
/// the frame can be followed to its end to learn what it needs.
class Twins {
public:
    Twins(Grid grid, std::int64_t budget) : grid_(grid), budget_(budget) {}

    [[nodiscard]] Grid grid() const { return grid_; }
    [[nodiscard]] bool fit() const { return fit_; }
    [[nodiscard]] std::int64_t budget() const { return budget_; }
    /// The most bytes that one twin of each image has taken at a time.
    [[nodiscard]] std::int64_t peak_per_twin() const { return peak_per_twin_; }

    /// Null if this take has not met it.
    Image* find(const ImageId& id);
    /// An image that is met for the first time holds pixels from before.
    Image& record(const ImageId& id, Size size);
    /// Likewise, for an image that is about to be read.
    Image& for_reading(const ImageId& id, Size size);
    [[nodiscard]] bool has_twins(const ImageId& id) const;
    /// An image that is about to change, with twins, which start as copies of it.
    Image& for_writing(const Attachment& attachment);

    /// Makes `merged`, if the image's format, the driver and the budget allow.
    bool merge(Image& image);

    void forget(const ImageId& id) { images_.erase(id); }
    void keep_only(const ImageId& id);

private:
    void make_room(std::int64_t bytes_per_twin);
    [[nodiscard]] std::int64_t bytes_per_twin(bool merged_too) const;

    Grid grid_;
    std::int64_t budget_;
    bool fit_ = true;
    std::int64_t peak_per_twin_ = 0;
    std::map<ImageId, Image> images_;
};

/// A framebuffer object that holds the twins of a framebuffer's images, one twin at a time. It is bound
/// until `scope` ends.
class TwinFramebuffer {
public:
    /// Takes those images that have twins.
    TwinFramebuffer(Scope& scope, GLenum binding, Twins& twins, const Framebuffer& original);
    TwinFramebuffer(Scope& scope, GLenum binding, const Image& image);

    /// Throws if the driver cannot use it.
    void select(int twin) const;

private:
    void choose_buffers(const std::vector<GLenum>& buffers) const;

    GLenum binding_;
    std::vector<std::pair<GLenum, const Image*>> parts_;
};

/// A texture like `shape`, with no defined contents.
Owned create_texture(const Attachment& shape);

/// Copies one level of an image into textures of its shape. False if the driver refuses.
bool copy_original(const Attachment& image, int level, std::span<const Owned> textures);

}  // namespace capture
