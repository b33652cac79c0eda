#include <mural/readback.hpp>

#include "core/fail.hpp"
#include "gl/pixel_source.hpp"

#include <deque>

namespace mural {

class Readback::Ring {
public:
    Ring(std::shared_ptr<ContextState> context, const ReadbackOptions& options)
        : context_(std::move(context)),
          options_(options),
          buffered_(uses_buffers(*context_, options.transfer)) {
        if (options.in_flight < 1) {
            fail(ErrorCode::invalid_argument, "a readback cannot have {} frames in flight",
                 options.in_flight);
        }
    }

    [[nodiscard]] int pending() const { return static_cast<int>(pending_.size()); }
    [[nodiscard]] bool full() const { return pending() >= options_.in_flight; }
    [[nodiscard]] bool buffered() const { return buffered_; }

    std::uint64_t submit(const ReadRequest& request) {
        ContextState& current = context_->require_sharing("this readback");
        if (full())
            fail(ErrorCode::in_use, "all {} frames of this readback are in flight: collect one first",
                 pending());
        const PixelSource source(current, request, &resolve_buffer_);

        // The slot that was used last is the likeliest to be in the cache.
        if (idle_.empty()) idle_.emplace_back();
        Slot& slot = idle_.back();
        slot.size = source.size();
        slot.wanted = request.buffer == Buffer::depth ? depth_pixels : options_.format;
        if (options_.any_channel_order && slot.wanted.channels == Channels::rgba && source.prefers_bgra()) {
            slot.wanted.channels = Channels::bgra;
        }
        if (buffered_) {
            start_transfer(current, source, slot);
        } else {
            source.read_into(slot.memory());
        }
        pending_.push_back(std::move(slot));
        idle_.pop_back();
        return submitted_++;
    }

    std::optional<Frame> collect(bool wait) {
        const Gl& gl = context_->require_sharing("this readback").gl();
        if (buffered_ && !has_arrived(gl, pending_.front(), wait)) return std::nullopt;

        const Frame frame{submitted_ - pending_.size(),
                          buffered_ ? map(gl, pending_.front()) : pending_.front().memory()};
        idle_.push_back(std::move(pending_.front()));
        pending_.pop_front();
        return frame;
    }

private:
    struct Slot {
        Size size;
        PixelFormat wanted;
        Image image;

        ReadLayout layout;
        GlObject buffer;
        GLsizeiptr buffer_bytes = 0;
        bool mapped = false;
        GlObject fence;

        /// Bottom-up, so that the driver can fill it in place.
        MutableImageView memory() {
            if (image.size() != size || image.format() != wanted) image = Image(size, wanted);
            return image.view().flipped();
        }
    };

    static void start_transfer(ContextState& current, const PixelSource& source, Slot& slot) {
        const Gl& gl = current.gl();
        slot.layout = source.layout_for(slot.wanted);
        if (!slot.buffer) slot.buffer = GlObject(current, ObjectKind::buffer);

        StateGuard guard(gl);
        guard.bind_buffer(GL_PIXEL_PACK_BUFFER, slot.buffer.name());
        if (std::exchange(slot.mapped, false)) gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
        const auto bytes = static_cast<GLsizeiptr>(slot.layout.pixels.pixel_bytes() * slot.size.area());
        if (slot.buffer_bytes < bytes) {
            gl.BufferData(GL_PIXEL_PACK_BUFFER, bytes, nullptr, GL_STREAM_READ);
            gl.check("making a pixel buffer");
            slot.buffer_bytes = bytes;
        }
        source.read_into_buffer(slot.buffer.name(), slot.layout);
        slot.fence = GlObject(current, ObjectKind::fence);
        gl.Flush();
    }

    static bool has_arrived(const Gl& gl, const Slot& slot, bool wait) {
        constexpr GLuint64 second = 1'000'000'000;
        GLenum status = gl.ClientWaitSync(slot.fence.fence(), 0, 0);
        while (wait && status == GL_TIMEOUT_EXPIRED)
            status = gl.ClientWaitSync(slot.fence.fence(), 0, second);
        if (status == GL_WAIT_FAILED) gl.check("waiting for a frame");
        return status != GL_TIMEOUT_EXPIRED;
    }

    static ImageView map(const Gl& gl, Slot& slot) {
        StateGuard guard(gl);
        guard.bind_buffer(GL_PIXEL_PACK_BUFFER, slot.buffer.name());
        const void* data =
            gl.MapBufferRange != nullptr
                ? gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, slot.buffer_bytes, GL_MAP_READ_BIT)
                : gl.MapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY);
        if (data == nullptr) {
            gl.take_errors();
            fail(ErrorCode::out_of_memory, "the driver could not map a frame of {}", slot.size);
        }
        slot.mapped = true;
        const ImageView read =
            ImageView::packed(static_cast<const std::uint8_t*>(data), slot.size, slot.layout.pixels)
                .flipped();
        if (read.format == slot.wanted) return read;
        slot.layout.convert(read, slot.memory());
        return slot.memory();
    }

    std::shared_ptr<ContextState> context_;
    ReadbackOptions options_;
    bool buffered_;
    ResolveBuffer resolve_buffer_;
    std::deque<Slot> pending_;
    std::vector<Slot> idle_;
    std::uint64_t submitted_ = 0;
};

Readback::Readback(const Context& context, const ReadbackOptions& options)
    : ring_(std::make_unique<Ring>(context.state(), options)) {}

Readback::Readback(Readback&& other) noexcept = default;
Readback& Readback::operator=(Readback&& other) noexcept = default;
Readback::~Readback() = default;

Readback::Ring& Readback::ring() const {
    if (!ring_) fail(ErrorCode::stale_object, "this Readback has been moved from");
    return *ring_;
}

std::uint64_t Readback::submit(const ReadRequest& request) {
    return ring().submit(request);
}

Frame Readback::collect() {
    if (pending() == 0) fail(ErrorCode::invalid_argument, "there is no frame to collect: submit one first");
    return *ring().collect(true);
}

std::optional<Frame> Readback::try_collect() {
    return pending() == 0 ? std::nullopt : ring().collect(false);
}

int Readback::pending() const {
    return ring().pending();
}

bool Readback::full() const {
    return ring().full();
}

bool Readback::is_asynchronous() const {
    return ring().buffered();
}

void read_pixels(const Context& context, const ReadRequest& request, MutableImageView destination) {
    PixelSource(context.state()->require_sharing("this context"), request).read_into(destination);
}

void screenshot(const Context& context, const std::filesystem::path& path, const ScreenshotOptions& options) {
    if (options.source.buffer == Buffer::depth) {
        const PixelSource source(context.state()->require_sharing("this context"), options.source);
        Image depth(source.size(), depth_pixels);
        source.read_into(depth.view().flipped());
        return write_image(path, depth.view().flipped(), options.file);
    }
    const Sample sample = options.sample.value_or(usual_sample(file_format(path, options.file)));
    const PixelSource source(context.state()->require_sharing("this context"), options.source);
    PixelFormat stored{Channels::rgba, sample, options.alpha};
    if (stored.is_float()) stored.space = ColorSpace::linear;
    // What the framebuffer holds decides what its values mean, and the file's sample type how they are
    // stored.
    PixelFormat read = stored;
    read.space = source.is_float() ? ColorSpace::linear : ColorSpace::srgb;
    if (source.is_float()) read.sample = Sample::f32;
    if (source.prefers_bgra()) read.channels = Channels::bgra;

    Image image(source.size(), read);
    source.read_into(image.view().flipped());
    const std::unique_ptr<ImageSink> file = open_image(path, image.size(), stored, options.file);
    file->write(image.view().flipped());
    file->finish();
}

}  // namespace mural
