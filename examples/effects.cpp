// Exports a renderer whose effects would each betray the tiles, unless they ask the tile what to do:
//   bloom reads neighbouring pixels, so it needs a guard band;
//   a vignette depends on the place in the picture, so it needs the tile's offset;
//   wide lines and text are sized in pixels, so they need the pixel scale.

#include "common/city.hpp"
#include "common/command_line.hpp"
#include "common/lettering.hpp"

#include <mural/mural.hpp>

#include <cmath>

namespace {

/// The renderer was written for this window, and its lengths are in that window's pixels.
constexpr mural::Size window{640, 480};
constexpr int bloom_reach = 10;
constexpr float line_width = 3;
constexpr float letter_pixel = 5;

constexpr const char* whole_viewport = R"(
    layout(location = 0) in vec4 position;
    void main() { gl_Position = position; })";

constexpr const char* blur_highlights = R"(
    uniform sampler2D picture;
    uniform vec2 direction;
    uniform int reach;
    uniform float threshold;
    out vec4 result;
    void main() {
        vec3 sum = vec3(0);
        for (int i = -reach; i <= reach; ++i) {
            vec2 place = (gl_FragCoord.xy + direction * i) / textureSize(picture, 0);
            sum += max(texture(picture, place).rgb - threshold, 0.0) * (reach + 1 - abs(i));
        }
        result = vec4(sum / ((reach + 1) * (reach + 1) * (1.0 - threshold)), 1);
    })";

constexpr const char* add_bloom_and_vignette = R"(
    uniform sampler2D picture, bloom;
    uniform vec2 offset, image_size;
    out vec4 result;
    void main() {
        ivec2 texel = ivec2(gl_FragCoord.xy);
        vec2 from_centre = (gl_FragCoord.xy + offset) / image_size - 0.5;
        vec3 light = texelFetch(picture, texel, 0).rgb + 1.5 * texelFetch(bloom, texel, 0).rgb;
        result = vec4(light * (1.0 - 1.6 * dot(from_centre, from_centre)), 1);
    })";

// A line is a rectangle, as drivers limit glLineWidth. It is widened in the whole picture, then cropped.
constexpr const char* wide_line = R"(
    layout(location = 0) in vec2 corner;
    uniform mat4 view_projection, crop;
    uniform vec3 from, to;
    uniform vec2 image_size;
    uniform float width;
    void main() {
        vec4 a = view_projection * vec4(from, 1), b = view_projection * vec4(to, 1);
        vec2 along = normalize((b.xy / b.w - a.xy / a.w) * image_size);
        vec4 end = corner.x < 0.0 ? a : b;
        end.xy += vec2(-along.y, along.x) * corner.y * width / image_size * end.w;
        gl_Position = crop * end;
    })";

glm::vec2 to_vec2(mural::Size size) {
    return {size.width, size.height};
}

class Renderer {
public:
    explicit Renderer(const mural::Context& context)
        : scene_(context, {.size = window}),
          across_(context, {.size = window, .depth = mural::DepthBuffer::none}),
          bloom_(context, {.size = window, .depth = mural::DepthBuffer::none}),
          caption_(context, {.size = {30, 5}}) {
        convert_pixels(example::lettering("MURAL").view(),
                       caption_.lock(mural::LockMode::write_discard).view());
        const mural::TextureBinding binding = caption_.bind();
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }

    void draw(const mural::Tile& tile) {
        for (mural::RenderTarget* target : {&scene_, &across_, &bloom_}) target->resize(tile.rect.size());
        {
            const mural::Pass pass(scene_);
            city_.draw(tile.crop(projection_), view_);
            draw_ring_road(tile);
        }
        const auto reach = static_cast<int>(bloom_reach * tile.pixel_scale);
        blur(scene_, across_, {1, 0}, reach, 0.65F);
        blur(across_, bloom_, {0, 1}, reach, 0);
        compose(tile);
        draw_caption(tile);
    }

private:
    void draw_ring_road(const mural::Tile& tile) const {
        const std::array<glm::vec3, 4> corners{
            {{-4.4, 0, -4.4}, {4.4, 0, -4.4}, {4.4, 0, 4.4}, {-4.4, 0, 4.4}}};
        line_.set("view_projection", example::to_glm(projection_) * view_);
        line_.set("crop", example::to_glm(tile.clip_matrix()));
        line_.set("image_size", to_vec2(tile.image_size) * glm::vec2(tile.view_scale[0], tile.view_scale[1]));
        line_.set("width", line_width * static_cast<float>(tile.pixel_scale));
        glEnable(GL_DEPTH_TEST);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            line_.set("from", corners[i]);
            line_.set("to", corners[(i + 1) % corners.size()]);
            square_.draw();
        }
        glDisable(GL_DEPTH_TEST);
    }

    void blur(const mural::RenderTarget& from, mural::RenderTarget& to, glm::vec2 direction, int reach,
              float threshold) const {
        const mural::Pass pass(to, mural::clear_nothing);
        const mural::TextureBinding picture = from.color().bind();
        blur_.set("direction", direction);
        blur_.set("reach", reach);
        blur_.set("threshold", threshold);
        square_.draw();
    }

    void compose(const mural::Tile& tile) const {
        const mural::TextureBinding picture = scene_.color().bind(0);
        const mural::TextureBinding bloom = bloom_.color().bind(1);
        const auto [x, y] = tile.frag_coord_offset();
        compose_.set("bloom", 1);
        compose_.set("offset", glm::vec2(x, y));
        compose_.set("image_size", to_vec2(tile.image_size));
        square_.draw();
    }

    void draw_caption(const mural::Tile& tile) const {
        const int scale = std::max(1, static_cast<int>(std::lround(letter_pixel * tile.pixel_scale)));
        const mural::Rect in_picture =
            mural::Rect{4, 4, caption_.size().width, caption_.size().height} * scale;
        mural::draw_texture(caption_, in_picture.relative_to(tile.rect).flipped(tile.rect.height),
                            {.flip = true, .alpha = mural::Alpha::straight});
    }

    example::City city_;
    mural::Matrix projection_ = example::City::projection(window);
    glm::mat4 view_ = example::City::view();
    example::Mesh square_ = example::Mesh::square();
    example::Shader line_{wide_line, "out vec4 result; void main() { result = vec4(0, 1, 1, 1); }"};
    example::Shader blur_{whole_viewport, blur_highlights};
    example::Shader compose_{whole_viewport, add_bloom_and_vignette};
    mural::RenderTarget scene_;
    mural::RenderTarget across_;
    mural::RenderTarget bloom_;
    mural::Texture caption_;
};

}  // namespace

int main(int argc, char** argv) try {
    const example::CommandLine command(argc, argv, window * 4);
    const mural::Context context = mural::Context::headless();
    Renderer renderer(context);

    const mural::RenderOptions options{.size = command.size,
                                       .window = window,
                                       .fit = mural::Fit::fit,
                                       .guard_band = bloom_reach,
                                       .tile = command.tile};
    mural::render_image(context, command.output, options,
                        [&](const mural::Tile& tile) { renderer.draw(tile); });
} catch (const std::exception& error) {
    return example::report(error);
}
