// Figures about finished pictures:
//   bench_pictures compress PICTURE.png FOLDER
//   bench_pictures seams WHOLE.png TILED.png TILE_WIDTH TILE_HEIGHT

#include "support/pictures.hpp"
#include "libpng_writer.hpp"
#include "timing.hpp"

#include <mural/image_file.hpp>

#include <fmt/format.h>

namespace {

namespace fs = std::filesystem;

void compress(const fs::path& picture, const fs::path& folder) {
    const mural::Image image = mural::test::read_png(picture);
    const std::vector<double> seconds = bench::race(
        1, {[&] { bench::LibpngWriter(folder / "libpng.png", image.size(), false).write(image.view()); },
            [&] {
                mural::write_image(folder / "small.png", image.view(),
                                   {.compression = mural::Compression::small});
            }});
    const auto share = [&](const fs::path& file) {
        return static_cast<double>(fs::file_size(file)) /
               static_cast<double>(fs::file_size(folder / "libpng.png"));
    };
    fmt::print(
        "  size over libpng's default: {:.2f} (bar: 1.4); with small compression {:.2f} (bar: 1), {:.1f} "
        "times as fast (bar: 2)\n",
        share(picture), share(folder / "small.png"), seconds[0] / seconds[1]);
}

void seams(mural::ImageView whole, mural::ImageView tiled, mural::Size tile) {
    constexpr int levels = 2;
    const auto differing = [&](mural::Rect rect) {
        return mural::test::share_differing(whole.part(rect), tiled.part(rect), levels) *
               static_cast<double>(rect.size().area());
    };
    // The pixels on both sides of each border.
    std::vector<mural::Rect> borders;
    for (int x = tile.width; x < whole.size.width; x += tile.width)
        borders.push_back({x - 1, 0, 2, whole.size.height});
    for (int y = tile.height; y < whole.size.height; y += tile.height)
        borders.push_back({0, y - 1, whole.size.width, 2});
    double count = 0;
    double area = 0;
    for (const mural::Rect& border : borders) {
        count += differing(border);
        area += static_cast<double>(border.size().area());
    }
    const double share = mural::test::share_differing(whole, tiled, levels);
    fmt::print(
        "  tiled against whole: {:.5f}% of pixels differ by more than {} levels (bar: 0.005%); {:.0f} lie on "
        "borders, where chance puts {:.1f}\n",
        100 * share, levels, count, share * area);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "compress") {
        compress(words.at(1), words.at(2));
    } else {
        seams(mural::test::read_png(words.at(1)).view(), mural::test::read_png(words.at(2)).view(),
              {std::stoi(words.at(3)), std::stoi(words.at(4))});
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
