#include "image/formats.hpp"

namespace mural {
namespace {

class RawSink final : public PieceSink {
public:
    explicit RawSink(const FileSpec& spec)
        : PieceSink(spec, spec.rows_in(std::size_t{1} << 20), false), scratch_(workers_) {}

private:
    ByteSpan encode(const Piece& piece) override {
        return pack(piece.rows, spec_.pixels, scratch_.get(piece.worker));
    }

    PerWorker<Bytes> scratch_;
};

}  // namespace

std::unique_ptr<ImageSink> open_raw(const FileSpec& spec) {
    return std::make_unique<RawSink>(spec);
}

}  // namespace mural
