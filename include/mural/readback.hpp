#pragma once

#include <mural/context.hpp>
#include <mural/image_file.hpp>

#include <filesystem>
#include <memory>
#include <optional>

namespace mural {

enum class Buffer { color, depth };

/// Which pixels to read. A multisampled framebuffer is resolved first.
struct ReadRequest {
    /// If empty, the one that is bound for drawing, which may be the window's.
    std::optional<unsigned> framebuffer{};
    /// From the bottom left. All of the framebuffer if left out.
    Rect rect{};
    Buffer buffer = Buffer::color;
    /// The colour attachment of a framebuffer object.
    int attachment = 0;
};

/// Depth as it is read: one `float` from 0 to 1.
inline constexpr PixelFormat depth_pixels{Channels::gray, Sample::f32, Alpha::none, ColorSpace::data};

/// Reads now, top row first, into a view of the rectangle's size. The view's `alpha` and `space` say
/// what the values mean, and change none. Throws `invalid_argument` for a rectangle, a buffer or a sample
/// type that the framebuffer lacks, and `incomplete_target`.
void read_pixels(const Context& context, const ReadRequest& request, MutableImageView destination);

/// How pixels get from the driver to memory.
enum class Transfer {
    automatic,  ///< `buffered` on a GPU, and `direct` with a software renderer, whose pixels are in memory
                ///< already.
    buffered,   ///< Through fenced pixel buffers, if the context has them.
    direct,     ///< At once, with `glReadPixels`.
};

struct ReadbackOptions {
    /// For colour. Depth always comes as `depth_pixels`.
    PixelFormat format{};
    /// Let RGBA come as BGRA where the driver prefers that. Each frame tells its format.
    bool any_channel_order = false;
    /// The most frames that can be submitted and not yet collected.
    int in_flight = 3;
    Transfer transfer = Transfer::automatic;
};

struct Frame {
    std::uint64_t index = 0;  ///< Counts the calls of `submit` from 0.
    /// Top row first. Valid until the next `submit` or collection, while the context lives.
    ImageView pixels{};
};

/// Reads a stream of frames without waiting for the GPU: submit now, collect later, in order.
/// It works in its context and in those that share with it, on one thread at a time.
class Readback {
public:
    explicit Readback(const Context& context, const ReadbackOptions& options = {});
    Readback(Readback&& other) noexcept;
    Readback& operator=(Readback&& other) noexcept;
    ~Readback();

    /// Takes the pixels as they are after the drawing so far, and returns the frame's index.
    /// Throws `in_use` when `full()`, rather than drop a frame, and as `read_pixels` does.
    std::uint64_t submit(const ReadRequest& request = {});

    /// The oldest frame, once it has arrived. Throws `invalid_argument` if none is pending.
    Frame collect();
    /// The same if it has arrived already.
    std::optional<Frame> try_collect();

    [[nodiscard]] int pending() const;
    [[nodiscard]] bool full() const;
    /// Whether `submit` returns without waiting.
    [[nodiscard]] bool is_asynchronous() const;

private:
    class Ring;
    [[nodiscard]] Ring& ring() const;

    std::unique_ptr<Ring> ring_;
};

struct ScreenshotOptions {
    ReadRequest source{};
    /// What the framebuffer's alpha means. With `none` the file is opaque.
    Alpha alpha = Alpha::none;
    /// The file's sample type. If empty, the format's usual one.
    std::optional<Sample> sample{};
    FileOptions file{};
};

/// Saves the framebuffer that is bound for drawing. For a window, call it before the swap.
/// A float framebuffer is taken as linear light and any other as sRGB.
void screenshot(const Context& context, const std::filesystem::path& path,
                const ScreenshotOptions& options = {});

}  // namespace mural
