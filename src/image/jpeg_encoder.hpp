#pragma once

#include "image/formats.hpp"

namespace mural {

/// The side of the squares that JPEG codes one by one.
int jpeg_block_side(const FileSpec& spec);

/// Whether every pixel has the bytes at `color`.
bool is_filled_with(ImageView image, const std::uint8_t* color);

/// One thread's JPEG encoder. `spec` must outlive it.
class JpegEncoder {
public:
    explicit JpegEncoder(const FileSpec& spec);
    ~JpegEncoder();

    /// A whole file, which lasts until the next call. With a `restart_interval`, its header announces
    /// a restart marker after that many blocks.
    ByteSpan file(ImageView image, int restart_interval = 0);

private:
    struct Library;
    /// All that a file depends on, if its image has one colour.
    struct Plain {
        Bytes color;
        PixelFormat format;
        Size size;
        int restart_interval = 0;

        friend bool operator==(const Plain&, const Plain&) = default;
    };

    void encode(ImageView image, int restart_interval);

    const FileSpec& spec_;
    Bytes profile_;
    Bytes scratch_;
    std::unique_ptr<Library> library_;
    Plain latest_;
};

}  // namespace mural
