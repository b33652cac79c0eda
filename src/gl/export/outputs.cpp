#include "gl/export/outputs.hpp"

#include "core/fail.hpp"
#include "image/output_file.hpp"

#include <algorithm>

namespace mural {

PixelFormat drawn_pixels(const Destination& destination, const RenderOptions& options) {
    const Sample usual =
        destination.sink != nullptr ? Sample::u8 : usual_sample(file_format(destination.path, options.file));
    PixelFormat pixels{Channels::rgba, options.sample.value_or(usual), options.alpha};
    if (pixels.sample == Sample::u32)
        fail(ErrorCode::invalid_argument, "u32 is for the IDs layer, not for colour");
    pixels.space = options.space.value_or(pixels.is_float() ? ColorSpace::linear : ColorSpace::srgb);
    return pixels;
}

Outputs::Outputs(const Destination& destination, const RenderOptions& options, Size size) {
    if (destination.empty()) fail(ErrorCode::invalid_argument, "the output has no file name");
    const Layers& layers = options.layers;
    if (!layers.depth.empty() && !layers.projection) {
        fail(ErrorCode::invalid_argument, "depth in scene units needs the projection: set layers.projection");
    }
    pixels = drawn_pixels(destination, options);
    color = &open(destination, size, pixels, options.file);
    if (!options.preview.empty()) add_preview(options);

    const FileOptions file{
        .compression = options.file.compression, .dpi = options.file.dpi, .threads = options.file.threads};
    depth = open_layer(layers.depth, file, depth_pixels, Sample::f32);
    normals = open_layer(layers.normals, file, {Channels::rgb, Sample::f32, Alpha::none, ColorSpace::data},
                         Sample::u16);
    ids = open_layer(layers.ids, file, {Channels::gray, Sample::u32, Alpha::none, ColorSpace::data},
                     Sample::u16);
}

ImageSink& Outputs::keep(std::unique_ptr<ImageSink> sink) {
    return *owned_.emplace_back(std::move(sink));
}

ImageSink& Outputs::open(const Destination& destination, Size size, PixelFormat format,
                         const FileOptions& options) {
    if (destination.sink != nullptr) {
        if (destination.sink->size() != size) {
            fail(ErrorCode::invalid_argument, "the sink takes {} pixels, but the picture has {}",
                 destination.sink->size(), size);
        }
        return *destination.sink;
    }
    const std::filesystem::path path =
        is_stream(destination.path) ? destination.path : resolve_output(destination.path);
    if (std::ranges::find(paths_, path) != paths_.end()) {
        fail(ErrorCode::invalid_argument, "two outputs would both be written to '{}'",
             text(destination.path));
    }
    paths_.push_back(path);
    return keep(open_image(destination.path, size, format, options));
}

void Outputs::add_preview(const RenderOptions& options) {
    const Destination& preview = options.preview;
    ImageSink* small = preview.sink;
    if (small == nullptr) {
        PixelFormat format = pixels;
        format.sample = usual_sample(file_format(preview.path));
        if (format.space != ColorSpace::data)
            format.space = format.is_float() ? ColorSpace::linear : ColorSpace::srgb;
        small = &open(preview, reduced(color->size(), options.preview_size), format, {.threads = 1});
    }
    ImageSink& copy = small->size() == color->size()
                          ? *small
                          : keep(shrink_into(*small, color->size(), options.file.threads));
    color = &keep(std::make_unique<SplitSink>(*color, copy));
}

LayerOutput Outputs::open_layer(const Destination& destination, const FileOptions& options,
                                PixelFormat format, Sample in_png) {
    if (destination.empty()) return {};
    if (destination.sink == nullptr && file_format(destination.path) == FileFormat::png)
        format.sample = in_png;
    return {&open(destination, color->size(), format, options), format};
}

void Outputs::publish() {
    for (ImageSink* sink : {color, depth.sink, normals.sink, ids.sink}) {
        if (sink != nullptr) sink->finish();
    }
}

}  // namespace mural
