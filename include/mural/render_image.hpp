#pragma once

#include <mural/context.hpp>
#include <mural/image_file.hpp>
#include <mural/progress.hpp>
#include <mural/readback.hpp>
#include <mural/sizing.hpp>
#include <mural/tile_plan.hpp>

#include <concepts>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

namespace mural {

/// Where a picture goes: a file, or a sink of the picture's size that outlives the export.
struct Destination {
    Destination() = default;
    // NOLINTBEGIN(google-explicit-constructor): callers write the path or the sink itself.
    template <std::convertible_to<std::filesystem::path> Path>
    Destination(const Path& file) : path(file) {}
    Destination(ImageSink& rows) : sink(&rows) {}
    // NOLINTEND(google-explicit-constructor)

    [[nodiscard]] bool empty() const { return sink == nullptr && path.empty(); }

    std::filesystem::path path;
    ImageSink* sink = nullptr;
};

/// How a tile comes to show only its part of the picture.
enum class CropMethod {
    /// The callback narrows its projection with `Tile::crop`. It works at any size.
    projection,
    /// One oversized viewport is shifted under each tile, so the callback need change nothing, but
    /// must leave the viewport alone. The picture cannot exceed the driver's viewport limit.
    viewport,
};

/// Outputs beside the colour. Each holds 0 where the depth buffer is still 1, and is never blended: with
/// multisampling or supersampling, the callback draws each tile once more for them, with one sample a pixel.
struct Layers {
    /// Distance along the view direction, in scene units, as floats. It needs `projection`.
    Destination depth{};
    /// What the fragment shader writes to `layout(location = 1) out vec4`, as three floats.
    /// A PNG file has them in 16 bits, with -1 as black and 1 as white.
    Destination normals{};
    /// What it writes to `layout(location = 2) out uint`. A PNG file holds them up to 65,535.
    Destination ids{};
    /// The whole picture's projection, without the view.
    std::optional<MatrixD> projection{};
};

struct RenderOptions {
    /// The picture's size. Give this or `magnification`.
    Size size{};
    /// The size of the window whose picture this enlarges. It sets `Tile::pixel_scale`.
    Size window{};
    /// Times `window`.
    double magnification = 0;
    /// For a `size` whose shape is not the window's.
    Fit fit = Fit::same_shape;
    /// The part of the picture to save, from its top left. All of it if left out.
    Rect region{};

    /// Multisampling. The driver's nearest count is taken.
    int samples = 0;
    /// Draw this many times as large, up to 16, and shrink in linear light.
    int supersample = 1;
    /// How far screen-space effects reach: in the window's pixels, or without a window in the picture's.
    int guard_band = 0;
    /// If above 0, the callback first draws the whole picture with this many pixels on its longer side.
    int overview = 0;
    /// The most times that one tile is drawn when the callback answers `Drawn::again`.
    int max_attempts = 64;
    CropMethod method = CropMethod::projection;

    /// What the alpha that the callback leaves means. With `none` the picture is opaque. After clearing
    /// to `transparent` and blending as usual, it is `premultiplied`.
    Alpha alpha = Alpha::none;
    /// The sample type of the target and the file. If empty: `f16` for OpenEXR, else `u8`.
    std::optional<Sample> sample{};
    /// What the callback's values mean. If empty: linear light for floats, else sRGB.
    std::optional<ColorSpace> space{};
    FileOptions file{};

    /// A small copy from the same pass. As a file, it has at most `preview_size` pixels a side.
    Destination preview{};
    int preview_size = 1024;
    Layers layers{};

    /// The size of the render target. If empty, mural chooses.
    Size tile{};
    /// Bytes for the rows that wait to be compressed.
    std::size_t memory_budget = default_memory_budget;
    Transfer transfer = Transfer::automatic;

    /// For a renderer that culls: whether a tile would show only a flat background. mural draws one such tile
    /// and reuses it for the rest. On a software renderer it then also chooses smaller tiles.
    std::function<bool(const Tile&)> is_blank{};

    /// Both are called between tiles, on the caller's thread. Answering true makes the export throw
    /// `cancelled`.
    std::function<void(const Progress&)> on_progress{};
    std::function<bool()> should_cancel{};
};

/// What a draw callback may return.
enum class Drawn {
    settled,
    again,  ///< Detail is still loading, or an effect is still converging.
};

/// Anything that takes a `const Tile&` and returns nothing or `Drawn`. It finds a colour, depth and
/// stencil target bound and the viewport set, and clears and draws as it would in a window.
class DrawTile {
public:
    template <std::invocable<const Tile&> Draw>
    DrawTile(Draw draw)  // NOLINT(google-explicit-constructor): callers write the lambda itself.
        : draw_([draw = std::move(draw)](const Tile& tile) mutable {
              if constexpr (std::is_void_v<std::invoke_result_t<Draw&, const Tile&>>) {
                  draw(tile);
                  return Drawn::settled;
              } else {
                  return draw(tile);
              }
          }) {}

    Drawn operator()(const Tile& tile) const { return draw_(tile); }

private:
    std::function<Drawn(const Tile&)> draw_;
};

/// What an export did, and where its time went.
struct RenderReport {
    Size size{};       ///< Of what was saved.
    Size tile_size{};  ///< Of the colour target.
    int samples = 0;
    std::int64_t tiles = 0;
    /// Tiles that were saved although they still asked to be drawn again.
    std::int64_t unsettled_tiles = 0;

    double seconds = 0;
    /// On the caller's thread. A GPU draws in the background, so its time shows under reading.
    double draw_seconds = 0;
    double read_seconds = 0;
    double wait_seconds = 0;  ///< For the writer.
    /// Beside those, on other threads: shrinking, compressing and writing.
    double write_seconds = 0;
};

/// `render_image` one tile at a time, for a program that must stay responsive. Between steps the
/// context is as the host left it. Destroying an unfinished export cancels it.
class Export {
public:
    /// Checks the options and opens the files, so most errors come before any drawing.
    Export(const Context& context, const Destination& destination, const RenderOptions& options,
           DrawTile draw);
    Export(Export&& other) noexcept;
    Export& operator=(Export&& other) noexcept;
    ~Export();

    /// Draws one tile and returns true, or after the last publishes the files and returns false.
    /// After an exception the export is over, and further steps throw `invalid_argument`.
    bool step();

    [[nodiscard]] Progress progress() const;
    [[nodiscard]] RenderReport report() const;

private:
    class Run;
    [[nodiscard]] Run& run() const;

    std::unique_ptr<Run> run_;
};

/// Draws a picture of any size in tiles, in flat memory. A headless context that is not current is made
/// so for the call; an adopted one must be current. Whatever is thrown, also by `draw`, the host's
/// framebuffer, viewport, scissor, clear values and pack state are restored, and no file is touched.
RenderReport render_image(const Context& context, const Destination& destination,
                          const RenderOptions& options, DrawTile draw);

/// The size of what `render_image` saves with these options. Throws as it would for a wrong size.
Size output_size(const RenderOptions& options);

}  // namespace mural
