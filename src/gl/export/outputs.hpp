#pragma once

#include <mural/render_image.hpp>

#include <vector>

namespace mural {

/// What the draw callback's pixels are, once the options' defaults are filled in.
PixelFormat drawn_pixels(const Destination& destination, const RenderOptions& options);

/// One layer's sink, which is null if nobody wants it, and the pixels that it takes.
struct LayerOutput {
    ImageSink* sink = nullptr;
    PixelFormat pixels;
};

/// Every file and sink of one export.
class Outputs {
public:
    Outputs(const Destination& destination, const RenderOptions& options, Size size);

    /// As the callback draws them.
    PixelFormat pixels;
    ImageSink* color = nullptr;
    LayerOutput depth;
    LayerOutput normals;
    LayerOutput ids;

    [[nodiscard]] bool has_layers() const {
        return depth.sink != nullptr || normals.sink != nullptr || ids.sink != nullptr;
    }

    /// Once all of them have all their rows.
    void publish();

private:
    ImageSink& keep(std::unique_ptr<ImageSink> sink);
    ImageSink& open(const Destination& destination, Size size, PixelFormat format,
                    const FileOptions& options);
    void add_preview(const RenderOptions& options);
    LayerOutput open_layer(const Destination& destination, const FileOptions& options, PixelFormat format,
                           Sample in_png);

    std::vector<std::unique_ptr<ImageSink>> owned_;
    std::vector<std::filesystem::path> paths_;
};

}  // namespace mural
