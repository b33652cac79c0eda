#pragma once

#include <mural/pixels.hpp>

#include <memory>

namespace mural {

/// Takes an image as rows, top to bottom, then `finish()`. One thread at a time may use a sink.
/// A sink that is destroyed unfinished leaves nothing behind.
class ImageSink {
public:
    virtual ~ImageSink() = default;
    ImageSink(const ImageSink&) = delete;
    ImageSink& operator=(const ImageSink&) = delete;

    [[nodiscard]] Size size() const { return size_; }

    /// Takes the next rows: any number, at the image's full width, in one format throughout. They are
    /// not used after the call. Throws `invalid_argument` for other rows and after any failure.
    void write(ImageView rows);

    /// Makes the result visible, for a file by giving it its name. Throws `invalid_argument` if rows
    /// are missing.
    void finish();

protected:
    /// `write_rows` will get a multiple of `row_multiple` rows, except at the bottom of the image.
    explicit ImageSink(Size size, int row_multiple = 1);

    /// `y` is the number of the first row.
    virtual void write_rows(int y, ImageView rows) = 0;
    /// Follows the last row. What may fail belongs here, so that an export with several outputs
    /// publishes none of them unless all are whole.
    virtual void seal() {}
    /// Called by `finish()`.
    virtual void publish() {}

private:
    ImageView fill_group(ImageView rows);
    void pass_on(ImageView rows);

    Size size_;
    int row_multiple_;
    PixelFormat format_;
    int rows_passed_ = 0;
    int rows_held_ = 0;
    Image held_;
    bool closed_ = false;
};

/// Keeps the whole image in memory.
class MemorySink : public ImageSink {
public:
    /// Rows are converted to `format`.
    explicit MemorySink(Size size, PixelFormat format = {});

    [[nodiscard]] const Image& image() const& { return image_; }
    [[nodiscard]] Image image() && { return std::move(image_); }

private:
    void write_rows(int y, ImageView rows) override;

    Image image_;
};

/// Gives the same rows to two sinks of one size, which must outlive it.
class SplitSink : public ImageSink {
public:
    SplitSink(ImageSink& first, ImageSink& second);

private:
    void write_rows(int y, ImageView rows) override;
    void publish() override;

    ImageSink& first_;
    ImageSink& second_;
};

/// A sink for an image of `size` that shrinks it to the size of `smaller`, in linear light and on
/// premultiplied colour. `smaller` must outlive it. `threads` is as in `FileOptions`.
std::unique_ptr<ImageSink> shrink_into(ImageSink& smaller, Size size, int threads = 0);

}  // namespace mural
