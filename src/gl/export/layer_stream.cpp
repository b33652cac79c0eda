#include <mural/assembler.hpp>

#include "core/stopwatch.hpp"
#include "gl/context_state.hpp"
#include "gl/export/stream.hpp"

namespace mural {
namespace {

constexpr int normals_attachment = 1;
constexpr int ids_attachment = 2;

template <typename T>
T* samples_of(MutableImageView view, int y) {
    return reinterpret_cast<T*>(view.row(y));
}

/// Memory for one tile's pixels, bottom-up so that the driver fills it in place.
class Scratch {
public:
    explicit Scratch(PixelFormat format) : format_(format) {}

    MutableImageView of(Size size) {
        if (image_.size() != size) image_ = Image(size, format_);
        return image_.view().flipped();
    }

private:
    PixelFormat format_;
    Image image_;
};

class LayerStream final : public Stream {
public:
    LayerStream(const Context& context, const TilePlan& plan, const Outputs& outputs,
                const MatrixD& projection, RenderReport& report)
        : context_(context),
          projection_(projection),
          normals_as_colors_(!outputs.normals.pixels.is_float()),
          report_(report) {
        const auto start = [&](std::optional<Assembler>& assembler, LayerOutput output) {
            if (output.sink != nullptr) assembler.emplace(plan, *output.sink, output.pixels);
        };
        start(depth_, outputs.depth);
        start(normals_, outputs.normals);
        start(ids_, outputs.ids);
    }

    void take(const Tile& tile, RenderTarget& target) override {
        const Stopwatch stopwatch;
        const Rect rect = tile.kept.relative_to(tile.rect).flipped(tile.rect.height);
        const auto read = [&](Scratch& scratch, Buffer buffer, int attachment) {
            const MutableImageView pixels = scratch.of(rect.size());
            read_pixels(context_, {target.framebuffer(), rect, buffer, attachment}, pixels);
            return pixels;
        };
        const auto deliver = [&](Assembler& assembler, ImageView pixels) {
            convert_pixels(pixels, assembler.place(tile.kept));
            assembler.commit(tile.kept);
        };

        const MutableImageView depth = read(depth_scratch_, Buffer::depth, 0);
        if (normals_) {
            const MutableImageView normals = read(normals_scratch_, Buffer::color, normals_attachment);
            finish_normals(normals, depth);
            deliver(*normals_, normals);
        }
        if (ids_) {
            const MutableImageView ids = read(ids_scratch_, Buffer::color, ids_attachment);
            finish_ids(ids, depth);
            deliver(*ids_, ids);
        }
        if (depth_) {
            linearise(depth);
            deliver(*depth_, depth);
        }
        report_.read_seconds += stopwatch.seconds();
    }

    void flush() override {
        for (std::optional<Assembler>* assembler : {&depth_, &normals_, &ids_}) {
            if (!*assembler) continue;
            (*assembler)->flush();
            report_.write_seconds += (*assembler)->sink_seconds();
        }
    }

private:
    // The callback's glClear has put its background colour into every attachment, so the depth buffer
    // tells where something was drawn.

    void finish_normals(MutableImageView normals, MutableImageView depth) const {
        const float scale = normals_as_colors_ ? 0.5F : 1.0F;
        const float offset = normals_as_colors_ ? 0.5F : 0.0F;
        for (int y = 0; y < depth.size.height; ++y) {
            const float* z = samples_of<float>(depth, y);
            auto* normal = samples_of<float>(normals, y);
            for (int i = 0; i < 4 * depth.size.width; ++i)
                normal[i] = (z[i / 4] < 1 ? normal[i] : 0) * scale + offset;
        }
    }

    static void finish_ids(MutableImageView ids, MutableImageView depth) {
        for (int y = 0; y < depth.size.height; ++y) {
            const float* z = samples_of<float>(depth, y);
            auto* id = samples_of<std::uint32_t>(ids, y);
            for (int x = 0; x < depth.size.width; ++x) id[x] = z[x] < 1 ? id[x] : 0;
        }
    }

    /// Solves device z = (p10 z + p14) / (p11 z + p15) for the eye's z, which is negative in front of it.
    void linearise(MutableImageView depth) const {
        const MatrixD& p = projection_;
        const Gl& gl = context_.state()->gl();
        const bool from_zero = gl.ClipControl != nullptr && gl.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
        for (int y = 0; y < depth.size.height; ++y) {
            auto* z = samples_of<float>(depth, y);
            for (int x = 0; x < depth.size.width; ++x) {
                const double device = from_zero ? z[x] : 2.0 * z[x] - 1;
                z[x] = z[x] < 1 ? static_cast<float>((device * p[15] - p[14]) / (device * p[11] - p[10])) : 0;
            }
        }
    }

    const Context& context_;
    MatrixD projection_;
    bool normals_as_colors_;
    Scratch depth_scratch_{depth_pixels};
    Scratch normals_scratch_{{Channels::rgba, Sample::f32, Alpha::none, ColorSpace::data}};
    Scratch ids_scratch_{pixel_format(TextureFormat::r32ui)};
    std::optional<Assembler> depth_;
    std::optional<Assembler> normals_;
    std::optional<Assembler> ids_;
    RenderReport& report_;
};

}  // namespace

std::vector<TextureFormat> layer_attachments(const Outputs& outputs) {
    // Half floats would leave a normal three decimals. Without normals, location 1 needs only a stand-in.
    const TextureFormat normals =
        outputs.normals.sink != nullptr ? TextureFormat::rgba32f : TextureFormat::rgba8;
    if (outputs.ids.sink != nullptr) return {normals, TextureFormat::r32ui};
    if (outputs.normals.sink != nullptr) return {normals};
    return {};
}

std::unique_ptr<Stream> layer_stream(const Context& context, const TilePlan& plan, const Outputs& outputs,
                                     const MatrixD& projection, RenderReport& report) {
    return std::make_unique<LayerStream>(context, plan, outputs, projection, report);
}

}  // namespace mural
