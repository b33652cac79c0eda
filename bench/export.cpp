// render_image as a library user calls it:
//   bench_export loops FOLDER
//   bench_export big-tiff FOLDER

#include "common/city.hpp"
#include "common/command_line.hpp"
#include "common/teapot.hpp"
#include "libpng_writer.hpp"
#include "timing.hpp"

#include <mural/mural.hpp>

#include <fmt/format.h>
#include <tiffio.h>

#include <cstring>

namespace {

namespace fs = std::filesystem;
using Draw = std::function<void(const mural::Tile&)>;

/// What a careful programmer writes without mural: frustum tiles, read straight into a band, and libpng.
void export_by_hand(const mural::Context& context, const fs::path& path, mural::Size size, bool tuned,
                    const Draw& draw) {
    const mural::TilePlan plan({.size = size, .tile = {2048, 2048}});
    mural::RenderTarget target(context, {.size = plan.tile_size()});
    const mural::Pass pass(target);
    mural::Image band({size.width, plan.band_height()}, {mural::Channels::rgb});
    bench::LibpngWriter file(path, size, tuned);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ROW_LENGTH, size.width);
    for (std::int64_t index = 0; index < plan.tile_count(); ++index) {
        const mural::Tile tile = plan.tile(index);
        draw(tile);
        const mural::Rect kept = tile.kept.relative_to(tile.rect).flipped(tile.rect.height);
        glReadPixels(kept.x, kept.y, kept.width, kept.height, GL_RGB, GL_UNSIGNED_BYTE,
                     band.view().pixel(tile.kept.x, 0));
        if (tile.kept.x_end() == size.width) file.write(band.view().rows(0, kept.height).flipped());
    }
}

void against_loops(const mural::Context& context, const fs::path& folder, const std::string& scene,
                   const Draw& draw) {
    for (const mural::Size size : {mural::Size{3000, 2000}, {8192, 8192}}) {
        const fs::path path = folder / "export.png";
        mural::RenderReport report;
        const std::vector<double> seconds =
            bench::race(3, {[&] { report = mural::render_image(context, path, {.size = size}, draw); },
                            [&] { export_by_hand(context, path, size, true, draw); },
                            [&] { export_by_hand(context, path, size, false, draw); }});
        fmt::print(
            "render_image, {}, {} x {}: {:.3f} s, of which drawing {:.0f}%\n"
            "  {:.1f} times as fast as a tuned loop (bar: 2), and {:.1f} times one with libpng's defaults "
            "(bar: 6)\n",
            scene, size.width, size.height, seconds[0], 100 * report.draw_seconds / report.seconds,
            seconds[1] / seconds[0], seconds[2] / seconds[0]);
    }
}

/// Noise hardly compresses.
constexpr const char* noise_shader = R"(
    uniform vec2 offset;
    out vec4 result;
    void main() {
        uvec2 at = uvec2(gl_FragCoord.xy + offset);
        uint bits = (at.x + 1u) * 2654435761u ^ (at.y + 1u) * 2246822519u;
        bits = (bits ^ bits >> 15u) * 3266489917u;
        result = vec4(uvec3(bits >> 24u, bits >> 16u, bits >> 8u) & 255u, 255) / 255.0;
    })";

std::array<std::uint8_t, 3> noise_at(std::uint32_t x, std::uint32_t y) {
    std::uint32_t bits = (x + 1) * 2654435761U ^ (y + 1) * 2246822519U;
    bits = (bits ^ bits >> 15U) * 3266489917U;
    return {static_cast<std::uint8_t>(bits >> 24U), static_cast<std::uint8_t>(bits >> 16U),
            static_cast<std::uint8_t>(bits >> 8U)};
}

void big_tiff(const mural::Context& context, const fs::path& path) {
    constexpr mural::Size size{40'000, 37'001};
    const example::Shader shader(
        "layout(location = 0) in vec4 position; void main() { gl_Position = position; }", noise_shader);
    const example::Mesh square = example::Mesh::square();
    const mural::RenderReport report =
        mural::render_image(context, path, {.size = size}, [&](const mural::Tile& tile) {
            shader.set("offset", glm::vec2(tile.frag_coord_offset()[0], tile.frag_coord_offset()[1]));
            square.draw();
        });

    const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), "rm"), TIFFClose);
    if (!file) throw std::runtime_error("libtiff cannot open the file");
    std::uint32_t strip_rows = 0;
    TIFFGetField(file.get(), TIFFTAG_ROWSPERSTRIP, &strip_rows);
    const std::uint32_t first = (size.height - 100) / strip_rows * strip_rows;
    std::vector<std::array<std::uint8_t, 3>> row(size.width);
    for (std::uint32_t y = first; y < size.height; ++y) {
        bool right = TIFFReadScanline(file.get(), row.data(), y) == 1;
        for (std::uint32_t x = 0; x < row.size(); ++x)
            right = right && row[x] == noise_at(x, size.height - 1 - y);
        if (!right) throw std::runtime_error(fmt::format("row {} is wrong", y));
    }
    fmt::print(
        "{} x {} of noise: {:.2f} GB (bar: 4.3) in {:.1f} s; libtiff reads the last {} rows as drawn\n",
        size.width, size.height, static_cast<double>(fs::file_size(path)) / 1e9, report.seconds,
        size.height - first);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const fs::path folder = words.at(1);
    const mural::Context context = mural::Context::headless();
    if (words[0] == "big-tiff") {
        big_tiff(context, folder / "big.tif");
        return 0;
    }
    const example::Teapot teapot;
    against_loops(context, folder, "a lit teapot", [&](const mural::Tile& tile) {
        example::clear(glm::vec3(0.2F));
        teapot.draw(tile.crop(example::Teapot::projection(tile.image_size)));
    });
    const example::City city;
    against_loops(context, folder, "the examples' city", [&](const mural::Tile& tile) {
        city.draw(tile.crop(example::City::projection(tile.image_size)), example::City::view());
    });
} catch (const std::exception& error) {
    return example::report(error);
}
