#include <mural/assembler.hpp>

#include "core/arithmetic.hpp"
#include "core/stopwatch.hpp"
#include "embedded/pack_glsl.hpp"
#include "embedded/shrink_glsl.hpp"
#include "gl/export/stream.hpp"
#include "gl/pixel_source.hpp"
#include "gl/program.hpp"

#include <deque>

namespace mural {
namespace {

constexpr std::string_view raw_srgb_extension = "GL_EXT_texture_sRGB_decode";

/// A shader that makes one tile-sized picture from another.
class Filter {
public:
    Filter(const Context& context, std::string_view shader)
        : context_(context), program_(*context.state(), shader) {}

    template <typename SetUniforms>
    RenderTarget& apply(const Texture& source, Size size, SetUniforms set_uniforms) {
        constexpr GLenum srgb_decode = 0x8A48;
        constexpr GLint skip_decode = 0x8A4A;
        const bool srgb = source.format() == TextureFormat::srgba8;
        if (!result_) {
            result_.emplace(context_, TargetOptions{.size = size,
                                                    .colors = {srgb ? TextureFormat::rgba8 : source.format()},
                                                    .depth = DepthBuffer::none});
        }
        result_->resize(size);

        ContextState& context = *context_.state();
        const Pass pass(*result_, clear_nothing);
        StateGuard guard(context.gl());
        guard.draw_plainly();
        guard.write_all_colors(1);
        guard.bind_for_sampling(0, source.name());
        context.gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        context.gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        if (srgb) context.gl().TexParameteri(GL_TEXTURE_2D, srgb_decode, skip_decode);
        guard.use_program(program_.name());
        set_uniforms(program_);
        program_.draw(context);
        return *result_;
    }

private:
    const Context& context_;
    ScreenProgram program_;
    std::optional<RenderTarget> result_;
};

/// For a software renderer: the driver copies each tile straight into its band.
class DirectColor final : public Stream {
public:
    DirectColor(const Context& context, const TilePlan& plan, ImageSink& sink, PixelFormat pixels,
                RenderReport& report)
        : context_(context), assembler_(plan, sink, pixels, RowOrder::bottom_up), report_(report) {}

    void take(const Tile& tile, RenderTarget& target) override {
        Stopwatch stopwatch;
        const MutableImageView place = assembler_.place(tile.kept);
        report_.wait_seconds += stopwatch.lap();
        read_pixels(context_,
                    {target.framebuffer(), tile.kept.relative_to(tile.rect).flipped(tile.rect.height)},
                    place);
        assembler_.commit(tile.kept);
        report_.read_seconds += stopwatch.lap();
    }

    void flush() override {
        assembler_.flush();
        report_.write_seconds += assembler_.sink_seconds();
    }

private:
    const Context& context_;
    Assembler assembler_;
    RenderReport& report_;
};

/// For a GPU: a tile crosses the bus while the next ones are drawn.
class BufferedColor final : public Stream {
public:
    BufferedColor(const Context& context, const TilePlan& plan, ImageSink& sink, PixelFormat pixels,
                  int shrink_factor, RenderReport& report)
        : drawn_(pixels),
          arriving_(pixels),
          shrink_factor_(shrink_factor),
          readback_(context, {.format = pixels, .transfer = Transfer::buffered}),
          report_(report) {
        if (shrink_factor > 1) {
            shrink_.emplace(context, embedded::shrink_glsl);
            if (arriving_.has_alpha()) arriving_.alpha = Alpha::straight;
        }
        if (!pixels.has_alpha() && finishes_on_gpu(context, Transfer::buffered)) {
            pack_.emplace(context, embedded::pack_glsl);
            arriving_.channels = Channels::rgb;
        }
        assembler_.emplace(plan, sink, arriving_);
    }

    void take(const Tile& tile, RenderTarget& target) override {
        if (readback_.full()) deliver(readback_.collect());
        const Stopwatch stopwatch;
        readback_.submit({finished(target, tile.rect.size()).framebuffer()});
        tiles_.push_back(tile);
        report_.read_seconds += stopwatch.seconds();
        while (const std::optional<Frame> frame = readback_.try_collect()) deliver(*frame);
    }

    void flush() override {
        while (readback_.pending() > 0) deliver(readback_.collect());
        assembler_->flush();
        report_.write_seconds += assembler_->sink_seconds();
    }

private:
    RenderTarget& finished(RenderTarget& drawn, Size size) {
        RenderTarget* target = &drawn;
        if (shrink_) {
            target = &shrink_->apply(target->color(), size, [this](const Program& program) {
                program.set("factor", shrink_factor_);
                program.set("encoded", drawn_.space == ColorSpace::srgb);
                program.set("alpha", static_cast<int>(drawn_.alpha));
            });
        }
        if (pack_)
            target = &pack_->apply(target->color(), {divide_up(3 * size.width, 4), size.height},
                                   [](const Program&) {});
        return *target;
    }

    void deliver(const Frame& frame) {
        const Tile tile = tiles_.front();
        tiles_.pop_front();
        Stopwatch stopwatch;
        static_cast<void>(assembler_->place(tile.kept));
        report_.wait_seconds += stopwatch.lap();
        assembler_->add(tile, {frame.pixels.data, tile.rect.size(), frame.pixels.stride, arriving_});
        report_.read_seconds += stopwatch.lap();
    }

    PixelFormat drawn_;
    PixelFormat arriving_;
    int shrink_factor_;
    std::optional<Filter> shrink_;
    std::optional<Filter> pack_;
    Readback readback_;
    std::deque<Tile> tiles_;
    std::optional<Assembler> assembler_;
    RenderReport& report_;
};

}  // namespace

bool finishes_on_gpu(const Context& context, Transfer transfer) {
    const ContextState& state = *context.state();
    return uses_buffers(state, transfer) && state.gl().is_modern() && state.gl().has(raw_srgb_extension);
}

std::unique_ptr<Stream> color_stream(const Context& context, const TilePlan& plan, ImageSink& sink,
                                     PixelFormat pixels, Transfer transfer, int gpu_shrink,
                                     RenderReport& report) {
    if (uses_buffers(*context.state(), transfer)) {
        return std::make_unique<BufferedColor>(context, plan, sink, pixels, gpu_shrink, report);
    }
    return std::make_unique<DirectColor>(context, plan, sink, pixels, report);
}

}  // namespace mural
