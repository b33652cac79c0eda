#include "capture.hpp"

#include <cstring>
#include <iterator>
#include <sstream>

namespace mural::test {
namespace {

namespace fs = std::filesystem;

constexpr int lacking_status = 77;

Words split(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

Image enlarged(const Image& small, Size size) {
    Image large(size, small.format());
    const int factor = size.width / small.size().width;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            std::memcpy(large.view().pixel(x, y), small.view().pixel(x / factor, y / factor),
                        small.format().pixel_bytes());
    }
    return large;
}

void skip(const std::string& reason) {
    GTEST_SKIP() << reason;
}

}  // namespace

std::string capture_library() {
    return fs::path(built(CAPTURE_LIBRARY)).lexically_normal();
}

Words Capture::subject(const std::string& options, const std::string& program) {
    return Words{built(program)} + split(options);
}

Words Capture::in_folder(const Words& words) const {
    return Words{"timeout", "--foreground", "--kill-after=5", "60", "env", "-C", folder.path()} + words;
}

Words Capture::capturing(const std::string& flags, const Words& program) {
    return Words{built("mural"), "capture", "-o", "shot.png"} + split(flags) + Words{"--"} + program;
}

bool Capture::draw_real(const Words& program, int zoom) const {
    if (!fs::exists(program[0])) return skip(program[0] + " was not built, as its toolkit is missing"), false;
    const Outcome outcome = run(in_folder(program + Words{"zoom=" + std::to_string(zoom), "save=real.png"}));
    if (outcome.status == lacking_status) return skip(outcome.err), false;
    EXPECT_THAT(outcome, ends_with(0));
    return outcome.status == 0;
}

void Capture::expect_full_detail(const std::string& shot) const {
    constexpr int levels = 8;
    constexpr double most_differing = 0.001;
    const Image real = read_png(folder / "real.png");
    EXPECT_LE(share_differing(read_png(folder / shot).view(), real.view(), levels), most_differing);
    const Image blocky = enlarged(read_png(folder / "preview.png"), real.size());
    EXPECT_GT(share_differing(blocky.view(), real.view(), levels), 5 * most_differing);
}

}  // namespace mural::test
