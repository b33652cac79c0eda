#include <mural/sink.hpp>

#include "core/fail.hpp"

namespace mural {

ImageSink::ImageSink(Size size, int row_multiple) : size_(size), row_multiple_(row_multiple) {
    if (size.empty()) check_image_size(size);
}

void ImageSink::write(ImageView rows) {
    const int rows_taken = rows_passed_ + rows_held_;
    if (closed_)
        fail(ErrorCode::invalid_argument, "this sink has failed or finished, and takes no more rows");
    if (rows.size.width != size_.width || rows.size.height < 0 ||
        rows.size.height > size_.height - rows_taken) {
        fail(ErrorCode::invalid_argument, "{} pixels do not fit at row {} of an image of {}", rows.size,
             rows_taken, size_);
    }
    if (rows_taken > 0 && rows.format != format_) {
        fail(ErrorCode::invalid_argument, "the pixel format changes at row {}", rows_taken);
    }
    format_ = rows.format;

    closed_ = true;  // Stays so if anything below throws.
    if (rows_held_ > 0) rows = fill_group(rows);
    const bool reaches_bottom = rows_passed_ + rows.size.height == size_.height;
    const int whole = rows.size.height - (reaches_bottom ? 0 : rows.size.height % row_multiple_);
    if (whole > 0) pass_on(rows.rows(0, whole));
    if (whole < rows.size.height) fill_group(rows.rows(whole, rows.size.height - whole));
    closed_ = false;
}

/// Holds rows until they make up a multiple. Returns those that it did not need.
ImageView ImageSink::fill_group(ImageView rows) {
    const int group = std::min(row_multiple_, size_.height - rows_passed_);
    const int count = std::min(rows.size.height, group - rows_held_);
    if (held_.size().empty()) held_ = Image({size_.width, group}, format_);
    convert_pixels(rows.rows(0, count), held_.view().rows(rows_held_, count));
    rows_held_ += count;
    if (rows_held_ == group) {
        rows_held_ = 0;
        pass_on(held_.view().rows(0, group));
    }
    return rows.rows(count, rows.size.height - count);
}

void ImageSink::pass_on(ImageView rows) {
    write_rows(rows_passed_, rows);
    rows_passed_ += rows.size.height;
    if (rows_passed_ == size_.height) seal();
}

void ImageSink::finish() {
    if (closed_) fail(ErrorCode::invalid_argument, "this sink has already failed or finished");
    if (rows_passed_ < size_.height) {
        fail(ErrorCode::invalid_argument, "only {} of {} rows were written", rows_passed_ + rows_held_,
             size_.height);
    }
    closed_ = true;
    publish();
}

MemorySink::MemorySink(Size size, PixelFormat format) : ImageSink(size), image_(size, format) {}

void MemorySink::write_rows(int y, ImageView rows) {
    convert_pixels(rows, image_.view().rows(y, rows.size.height));
}

SplitSink::SplitSink(ImageSink& first, ImageSink& second)
    : ImageSink(first.size()), first_(first), second_(second) {
    if (first.size() != second.size()) {
        fail(ErrorCode::invalid_argument, "sinks of {} and {} cannot share rows", first.size(),
             second.size());
    }
}

void SplitSink::write_rows(int /*y*/, ImageView rows) {
    first_.write(rows);
    second_.write(rows);
}

void SplitSink::publish() {
    first_.finish();
    second_.finish();
}

}  // namespace mural
