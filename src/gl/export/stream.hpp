#pragma once

#include <mural/render_image.hpp>
#include <mural/render_target.hpp>

#include "gl/export/outputs.hpp"

namespace mural {

/// Carries drawn tiles from the render target to sinks.
class Stream {
public:
    Stream() = default;
    virtual ~Stream() = default;
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    /// `tile` is the plan's, and `target` holds its picture.
    virtual void take(const Tile& tile, RenderTarget& target) = 0;
    /// Waits until the sinks have every row.
    virtual void flush() = 0;
};

/// Whether shaders shrink and pack tiles before they are read, so that only final bytes cross the bus.
bool finishes_on_gpu(const Context& context, Transfer transfer);

/// Reads colour attachment 0, which is `gpu_shrink` times as large as the plan's tiles.
std::unique_ptr<Stream> color_stream(const Context& context, const TilePlan& plan, ImageSink& sink,
                                     PixelFormat pixels, Transfer transfer, int gpu_shrink,
                                     RenderReport& report);

/// The attachments that the layers need after the colour.
std::vector<TextureFormat> layer_attachments(const Outputs& outputs);

std::unique_ptr<Stream> layer_stream(const Context& context, const TilePlan& plan, const Outputs& outputs,
                                     const MatrixD& projection, RenderReport& report);

}  // namespace mural
