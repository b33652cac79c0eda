#include "probe.hpp"

#include "programs.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

namespace capture {
namespace {

using Pixel = std::array<std::uint8_t, 4>;
using Pixels = std::vector<Pixel>;

/// A colour that no program is likely to draw.
constexpr Pixel untouched{13, 251, 107, 59};

Pixels read_twin(const TwinReader& reader, int twin) {
    Scope scope;
    scope.copy_plainly();
    scope.transfer_plainly();
    const Size size = reader.size;
    reader.select(twin, Rect::of(size));
    Pixels pixels(size.area());
    gl().ReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

Pixels read_only_twin(const Image& image) {
    Scope scope;
    return read_twin(TwinReader::of(scope, image, {}), 0);
}

/// An 8-bit texture to draw into.
class Scratch {
public:
    explicit Scratch(Size size, GLenum target = GL_TEXTURE_2D) {
        image_.shape = {
            {}, GL_COLOR_ATTACHMENT0, target, size, {GL_RGBA8, sizeof(Pixel), GL_COLOR_BUFFER_BIT}};
        image_.twins.push_back(create_texture(image_.shape));
    }

    [[nodiscard]] GLuint name() const { return image_.twins[0].name(); }

    void fill(Pixel color, Rect rect) const {
        Scope scope;
        bind(scope);
        scope.scissor(rect);
        std::array<float, 4> values{};
        std::ranges::transform(color, values.begin(), [](float level) { return level / UINT8_MAX; });
        gl().ClearBufferfv(GL_COLOR, 0, values.data());
    }

    /// What `draw` leaves in it. There is no depth or stencil buffer to hide anything.
    Pixels result_of(const std::function<void()>& draw) const {
        fill(untouched, Rect::of(image_.shape.size));
        Scope scope;
        bind(scope);
        draw();
        return read_only_twin(image_);
    }

private:
    void bind(Scope& scope) const {
        scope.write_plainly();
        TwinFramebuffer(scope, GL_DRAW_FRAMEBUFFER, image_).select(0);
    }

    Image image_;
};

/// Calls `visit` with the column, the row and the index of each pixel.
void for_each_pixel(Size size, auto visit) {
    std::size_t index = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) visit(x, y, index++);
    }
}

/// A triangle over the whole viewport, whose red and green are the place within each pixel.
Owned build_ruler(int side) {
    const std::string version = gl().es       ? "#version 300 es\nprecision highp float;\n"
                                : gl().legacy ? "#version 130\n"
                                              : "#version 140\n";
    return build_program({{GL_VERTEX_SHADER, version + R"(
            out vec2 place;
            void main() {
                place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
                gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
            })"},
                          {GL_FRAGMENT_SHADER, version + R"(
            in vec2 place;
            out vec4 result;
            void main() { result = vec4(fract(place * )" +
                                                   std::to_string(side) + ".0), 0.0, 1.0); }"}});
}

void prepare_own_draw(Scope& scope, GLuint program) {
    scope.use_program(program);
    scope.disable({GL_CULL_FACE});
    GLuint no_vertices = 0;
    gl().GenVertexArrays(1, &no_vertices);
    scope.at_end([no_vertices, before = gl().integer(GL_VERTEX_ARRAY_BINDING)] {
        gl().BindVertexArray(before);
        gl().DeleteVertexArrays(1, &no_vertices);
    });
    gl().BindVertexArray(no_vertices);
    if (gl().es) return;

    for (int i = gl().integer(GL_MAX_CLIP_DISTANCES); i-- > 0;) scope.enable(GL_CLIP_DISTANCE0 + i, false);
    scope.disable({GL_POLYGON_SMOOTH});
    scope.at_end([modes = gl().integers<2>(GL_POLYGON_MODE)] {
        gl().PolygonMode(GL_FRONT_AND_BACK, modes[0]);
        if (gl().legacy) gl().PolygonMode(GL_BACK, modes[1]);
    });
    gl().PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

}  // namespace

void check_abilities() {
    if (gl().has(feature::viewport_array) && gl().has(feature::texture_storage)) return;
    throw std::runtime_error("the driver has no fractional viewports for this kind of context, which is " +
                             std::string(reinterpret_cast<const char*>(gl().GetString(GL_VERSION))));
}

void check_fractional_viewports(Grid grid) {
    constexpr int side = 4;
    const Owned ruler = build_ruler(side);
    if (ruler.name() == 0)
        throw std::runtime_error("the driver cannot compile a shader to test its viewports");
    const Scratch scratch({side, side});
    Scope scope;
    prepare_own_draw(scope, ruler.name());
    std::array<float, 4> before{};
    gl().GetFloati_v(GL_VIEWPORT, 0, before.data());
    scope.at_end([&] { shift_viewport(0, before, {}); });
    // glClipControl can turn the picture over.
    const bool flips = !gl().es && gl().version >= 45 && gl().integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;

    // Under half a step, or else about the precision of the colours.
    const float tolerance = std::max(0.4F / grid.side, 2.0F / UINT8_MAX);
    for (int step = 0; step < grid.side; ++step) {
        const std::array<float, 2> offset = grid.offset(step * grid.side + step);
        shift_viewport(0, {0, 0, side, side}, offset);
        const auto is_right = [&](const Pixel& pixel) {
            const auto is_at = [&](float level, float wanted) {
                return std::abs(level / UINT8_MAX - 0.5F - wanted) < tolerance;
            };
            return pixel != untouched && is_at(pixel[0], offset[0]) &&
                   is_at(pixel[1], flips ? -offset[1] : offset[1]);
        };
        if (!std::ranges::all_of(scratch.result_of([] { gl().DrawArrays(GL_TRIANGLES, 0, 3); }), is_right)) {
            throw std::runtime_error(
                "the driver ignores fractional viewports, or cannot place them in steps of 1/" +
                std::to_string(grid.side) + " of a pixel");
        }
    }
}

void shift_viewport(GLuint index, std::array<float, 4> viewport, std::array<float, 2> offset) {
    viewport[0] -= offset[0];
    viewport[1] -= offset[1];
    gl().ViewportIndexedfv(index, viewport.data());
}

Coverage find_coverage(const std::function<void()>& draw, Size target) {
    const Pixels pixels = Scratch(target).result_of(draw);
    std::array<int, 2> low{target.width, target.height};
    std::array<int, 2> high{};
    std::int64_t count = 0;
    for_each_pixel(target, [&](int x, int y, std::size_t index) {
        if (pixels[index] == untouched) return;
        low = {std::min(low[0], x), std::min(low[1], y)};
        high = {std::max(high[0], x + 1), std::max(high[1], y + 1)};
        ++count;
    });
    if (count == 0) return {};
    const Rect box{low[0], low[1], high[0] - low[0], high[1] - low[1]};
    return {box, count == box.size().area()};
}

Mirror find_mirror(const std::function<void()>& draw, Size target, Rect box, int unit,
                   const Attachment& texture) {
    const Scratch result(target);
    const Scratch stand_in(texture.size, texture.target);
    Scope scope;
    const int active = gl().integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
    scope.select_unit(unit);
    scope.bind_texture(texture.target, stand_in.name());
    scope.select_unit(active);

    // See where a change to the texture's bottom left quarter comes out.
    stand_in.fill({64, 64, 64, 255}, Rect::of(texture.size));
    const Pixels before = result.result_of(draw);
    stand_in.fill({192, 192, 192, 255}, {0, 0, texture.size.width / 2, texture.size.height / 2});
    const Pixels after = result.result_of(draw);

    std::array<std::int64_t, 2> right_and_top{};
    std::int64_t count = 0;
    for_each_pixel(target, [&](int x, int y, std::size_t index) {
        if (before[index] == after[index]) return;
        right_and_top[0] += 2 * (x - box.x) >= box.width ? 1 : 0;
        right_and_top[1] += 2 * (y - box.y) >= box.height ? 1 : 0;
        ++count;
    });
    return {4 * right_and_top[0] > 3 * count, 4 * right_and_top[1] > 3 * count};
}

int percent_unlike(const TwinReader& twins, const Image& shown) {
    constexpr int block_side = 16;
    constexpr int tolerated_levels = 32;
    const Size size = twins.size;
    const Grid grid = twins.grid;
    const int columns = size.width / block_side + 1;
    std::vector<std::array<int, 3>> differences(columns * (size.height / block_side + 1));
    const auto add = [&](const Pixels& pixels, int weight) {
        for_each_pixel(size, [&](int x, int y, std::size_t index) {
            auto& sums = differences[y / block_side * columns + x / block_side];
            for (std::size_t channel = 0; channel < sums.size(); ++channel)
                sums[channel] += weight * pixels[index][channel];
        });
    };
    // Two twins that lie opposite each other, near the pixel's centre.
    const int near = grid.side / 3 * (grid.side + 1);
    add(read_twin(twins, near), 1);
    add(read_twin(twins, grid.count() - 1 - near), 1);
    add(read_only_twin(shown), -2);

    const auto unlike = std::ranges::count_if(differences, [](const std::array<int, 3>& sums) {
        return std::ranges::any_of(
            sums, [](int sum) { return std::abs(sum) > 2 * tolerated_levels * block_side * block_side; });
    });
    return static_cast<int>(
        std::lround(100.0 * static_cast<double>(unlike) / static_cast<double>(differences.size())));
}

}  // namespace capture
