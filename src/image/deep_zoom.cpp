#include "core/fail.hpp"
#include "image/deep_zoom_folder.hpp"
#include "image/jpeg_encoder.hpp"
#include "image/png.hpp"
#include "image/pyramid.hpp"

namespace mural {
namespace {

template <typename Encoder>
class DeepZoomSink final : public PyramidSink {
public:
    DeepZoomSink(const FileSpec& spec, const DeepZoomLayout& layout)
        : PyramidSink(layout.levels(), spec.options.threads),
          tile_spec_{spec.path, spec.size, spec.srgb_pixels(), spec.options},
          folder_(spec.path, layout),
          encoders_(workers_) {}

private:
    ByteSpan encode(const Tile& tile) override {
        folder_.write_tile(tile.level, tile.column, tile.row,
                           encoders_.get(tile.worker, tile_spec_).file(tile.pixels));
        return {};
    }

    void publish() override { folder_.publish(); }

    FileSpec tile_spec_;
    DeepZoomFolder folder_;
    PerWorker<Encoder> encoders_;
};

}  // namespace

std::unique_ptr<ImageSink> open_deep_zoom(const FileSpec& spec) {
    if (!spec.options.quality)
        return std::make_unique<DeepZoomSink<PngEncoder>>(spec, DeepZoomLayout(spec.size, "png"));
    if (spec.pixels.has_alpha()) {
        fail(ErrorCode::unsupported,
             "JPEG tiles cannot hold a transparent background: give no quality, for PNG tiles");
    }
#ifdef MURAL_HAS_JPEG
    return std::make_unique<DeepZoomSink<JpegEncoder>>(spec, DeepZoomLayout(spec.size, "jpg"));
#else
    fail(ErrorCode::unsupported, "this build of mural cannot write JPEG tiles, as libjpeg was missing");
#endif
}

}  // namespace mural
