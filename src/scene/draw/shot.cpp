#include "scene/draw/shot.hpp"

#include <mural/render_target.hpp>

#include "core/fail.hpp"
#include "embedded/display_glsl.hpp"
#include "embedded/occlusion_blur_glsl.hpp"
#include "embedded/occlusion_glsl.hpp"
#include "embedded/sky_glsl.hpp"
#include "embedded/surroundings_glsl.hpp"
#include "scene/draw/feeder.hpp"
#include "scene/draw/lamps.hpp"
#include "scene/view.hpp"

#include <algorithm>

namespace mural::scene {
namespace {

/// The longer side of the picture that ambient occlusion is worked out on, for all tiles at once.
constexpr int openness_side = 1024;
/// What is left of the studio's light in a scene that has lights of its own.
constexpr double studio_beside_lamps = 0.45;

Vec4 floats(const glm::dvec2& first, const glm::dvec2& second) {
    return to_array(glm::vec4(first, second));
}

/// Clipping moves a triangle's sides slightly, and is slow on a CPU. In a viewport that is larger than the
/// tile, those that cross its border are left whole.
Tile with_margin(Tile tile, Size largest) {
    constexpr int margin = 1024;
    tile.rect = tile.rect.grown(
        std::min({margin, (largest.width - tile.rect.width) / 2, (largest.height - tile.rect.height) / 2}));
    return tile;
}

/// The driver's own points are twice as fast, but limited in size, and they vanish once their middle leaves
/// the viewport.
bool needs_widening(Primitive primitive, float width, const Tile& tile, const Tile& canvas) {
    constexpr int largest_point = 63;
    if (primitive != Primitive::points) return primitive == Primitive::lines;
    return width > static_cast<float>(std::min(largest_point, canvas.rect.width - tile.rect.width));
}

}  // namespace

Shot::Shot(Store& store, const Scene& scene, NodeId top, const Camera& camera, const Look& look, Film film,
           const NodeTextures& node_textures)
    : store_(store),
      look_(look),
      film_(film),
      eye_to_scene_(axes_of(camera)),
      eye_to_panorama_(glm::transpose(upright_axes(scene.up)) * eye_to_scene_),
      stage_(scene, top, eye_to_scene_),
      lens_(camera, film.size.aspect()),
      list_(store, stage_, view_matrix(camera), lens_, look, node_textures),
      point_size_(look.point_size ? *look.point_size : list_.fitting_point_size(film.size.aspect())) {
    if (const std::optional<Footprint>& seen = list_.footprint) {
        lens_.fit_depth(seen->nearest, seen->furthest);
        const double depth = (std::max(seen->nearest, 0.0) + seen->furthest) / 2;
        const double radius =
            std::max(seen->furthest - depth, std::min(lens_.half_view(depth).x, lens_.half_view(depth).y));
        lamps_ = lamp_rows(stage_.lamps, view_matrix(camera), lens_.far_plane(), {0, 0, -depth}, radius);
    }

    if (film.linear) macros_ += "#define LINEAR_OUTPUT\n";
    if (film.bytes) macros_ += "#define BYTE_OUTPUT\n";
    if (film.layers) macros_ += "#define LAYERS\n";
    if (camera.orthographic) macros_ += "#define ORTHOGRAPHIC\n";
    if (look.environment) macros_ += "#define ENVIRONMENT\n";
    if (!lamps_.empty()) {
        macros_ += fmt::format("#define LAMPS {}\n#define SURROUNDINGS {:f}\n", lamps_.size() / 3,
                               look.environment ? 1 : studio_beside_lamps);
    }
    if (look.ambient_occlusion) compute_openness();
}

void Shot::compute_openness() {
    const Size size = reduced(film_.size, openness_side);
    const TargetOptions options{.size = size, .colors = {TextureFormat::rgba32f}};
    std::array targets{RenderTarget(store_.context(), options), RenderTarget(store_.context(), options)};
    StateGuard guard(store_.gl());
    prepare_state(guard);
    {
        const Pass pass(targets[0], {.color = transparent});
        draw_surfaces({size, Rect::of(size), Rect::of(size)}, Purpose::survey);
    }

    const auto filter = [&](std::string_view shader, const RenderTarget& from, RenderTarget& to) {
        const Pass pass(to, clear_nothing);
        const ScreenProgram& program = store_.screen_program(std::string(shader));
        guard.bind_for_sampling(0, from.color().name());
        guard.use_program(program.name());
        const glm::dvec2 at_eye = lens_.half_view(0);
        program.set("view", floats(at_eye / lens_.far_plane(), lens_.half_view(1) - at_eye));
        program.draw(store_.state());
    };
    filter(embedded::occlusion_glsl, targets[0], targets[1]);
    filter(embedded::occlusion_blur_glsl, targets[1], targets[0]);
    openness_.emplace(targets[0].color().state());
}

/// Has the guard note all state that drawing changes with plain calls.
void Shot::prepare_state(StateGuard& guard) const {
    guard.draw_plainly();
    guard.enable(GL_PRIMITIVE_RESTART, false);
    guard.enable(GL_PROGRAM_POINT_SIZE, true);
    constexpr GLenum point_sprite = 0x8861;  // The core profile has no other kind of point.
    if (store_.context().info().api == Api::compatibility) guard.enable(point_sprite, true);
    guard.write_all_colors(film_.layers ? 3 : 1);
    guard.write_depth(true);
    guard.depth_function(GL_LEQUAL);
    guard.keep_face_culling();
    guard.blend_over(GL_ONE);
    guard.enable(GL_BLEND, false);
    guard.use_program(0);
    guard.bind_vertex_array(0);
    for (int unit = 0; unit < unit_count; ++unit)
        guard.bind_for_sampling(unit, unit == openness_unit && openness_ ? openness_->name() : 0);
    if (!look_.environment) return;

    const Texture& panorama = store_.texture(look_.environment, true);
    const Texture& blurred = store_.blurred(look_.environment);
    bind_map(store_.gl(), panorama_unit, panorama, {Wrap::repeat, Wrap::clamp});
    bind_map(store_.gl(), blurred_unit, blurred, {Wrap::repeat, Wrap::clamp});
}

void Shot::draw(const Tile& tile) {
    const Gl& gl = store_.gl();
    StateGuard guard(gl);
    prepare_state(guard);
    const auto [r, g, b, a] = film_.linear ? linear_color(look_.background) : look_.background;
    guard.clear_values({r * a, g * a, b * a, a}, 1, 0);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

    if (look_.skybox) draw_sky(tile);
    draw_surfaces(tile, Purpose::picture);
    if (!film_.layers) return;

    // Glass has left no depth, so that what is behind it shows. The layers want the nearest surface.
    gl.ColorMaski(0, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_surfaces(tile, Purpose::blended_layers);
    gl.ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

void Shot::draw_sky(const Tile& tile) {
    const ScreenProgram& program = store_.screen_program(fmt::format(
        "{}{}{}{}", macros_, embedded::display_glsl, embedded::surroundings_glsl, embedded::sky_glsl));
    const Window window = Window::of(tile);
    store_.gl().UseProgram(program.name());
    set_surroundings(program);
    program.set("window", floats(window.low * lens_.slopes(), window.high * lens_.slopes()));
    program.set("pixel_angle", {static_cast<float>(2 * lens_.slopes().y / tile.image_size.height)});
    program.draw(store_.state());
}

const Program& Shot::program_for(const Surface& surface, Purpose purpose, bool widened) {
    const bool survey = purpose == Purpose::survey;
    const Program*& program = programs_[{&surface, survey, widened}];
    if (program == nullptr)
        program = &surface.program(store_, survey ? macros_ + "#define SURVEY\n" : macros_, widened);
    return *program;
}

void Shot::set_surroundings(const Program& program) const {
    program.set("panorama", panorama_unit);
    program.set("blurred", blurred_unit);
    program.set("eye_to_panorama", to_array(glm::mat3(eye_to_panorama_)));
}

void Shot::set_picture_uniforms(const Program& program, const Tile& tile) const {
    set_surroundings(program);
    program.set("eye_to_scene", to_array(glm::mat3(eye_to_scene_)));
    if (!lamps_.empty())
        store_.gl().Uniform4fv(program.location("lamps"), static_cast<GLsizei>(lamps_.size()),
                               lamps_[0].data());
    if (!openness_) return;
    const glm::dvec2 scale = glm::dvec2(openness_->size().width, openness_->size().height) /
                             glm::dvec2(tile.image_size.width, tile.image_size.height);
    program.set("openness", openness_unit);
    program.set("to_openness", floats(scale, scale * glm::dvec2(to_glm(tile.frag_coord_offset()))));
}

/// In pixels. A point or a line must cover at least one pixel's centre, and an edge can fade instead.
float Shot::width_of(Primitive primitive, const Tile& tile) const {
    const float scale =
        static_cast<float>(std::min(tile.image_size.width, tile.image_size.height)) / draft_side;
    if (primitive == Primitive::points) return std::max(point_size_ * scale, 1.42F);
    return std::max(look_.line_width * scale, primitive == Primitive::lines ? 1.0F : 0.0F);
}

/// The tile, and around it room for the widest point or line.
Window Shot::window_for(const Tile& tile) const {
    return Window::of(tile,
                      1 + std::max(width_of(Primitive::points, tile), width_of(Primitive::lines, tile)));
}

std::int64_t Shot::triangle_count() const {
    std::int64_t count = 0;
    for (const Stage::Item& item : stage_.items) {
        if (item.mesh->primitive == Primitive::triangles) count += std::ssize(item.mesh->indices) / 3;
    }
    return count;
}

bool Shot::is_blank(const Tile& tile) const {
    const Window around = window_for(tile);
    const auto shows = [&](const auto& each) { return each.footprint.window.overlaps(around); };
    return !look_.skybox && std::ranges::none_of(list_.draws, [&](const DrawList::Draw& draw) {
        return shows(draw) && std::ranges::any_of(draw.runs, shows);
    });
}

void Shot::draw_surfaces(const Tile& tile, Purpose purpose) {
    const Gl& gl = store_.gl();
    const auto enable = [&](GLenum capability, bool on) { (on ? gl.Enable : gl.Disable)(capability); };
    const double shrink = 1 / lens_.far_plane();
    const Tile canvas = with_margin(tile, store_.context().info().max_viewport);
    StateGuard guard(gl);
    guard.viewport(canvas.rect.relative_to(tile.rect));
    const glm::dmat4 to_clip = to_glm(canvas.crop(projection())) * (lens_.is_orthographic() ? 1 : shrink);
    enable(GL_DEPTH_TEST, true);

    const Window window = window_for(tile);
    Feeder feeder(store_.state(), window, tile.image_size);
    const Surface* surface = nullptr;
    const Program* program = nullptr;
    for (const DrawList::Draw& draw : list_.draws) {
        const bool blends = draw.surface->blends();
        if (purpose == (blends ? Purpose::survey : Purpose::blended_layers)) continue;
        if (!draw.footprint.window.overlaps(window)) continue;

        if (std::exchange(surface, draw.surface) != draw.surface) {
            const float width = width_of(surface->primitive(), tile);
            const Program& next =
                program_for(*surface, purpose, needs_widening(surface->primitive(), width, tile, canvas));
            if (std::exchange(program, &next) != &next) {
                gl.UseProgram(next.name());
                set_picture_uniforms(next, tile);
                next.set("viewport_size", to_array(glm::vec2(canvas.rect.width, canvas.rect.height)));
            }
            surface->apply(gl, next);
            next.set("width", {width});
            enable(GL_BLEND, blends && purpose == Purpose::picture);
            gl.DepthMask(!blends || purpose != Purpose::picture);
        }

        const glm::dmat3 turn(draw.to_eye);
        program->set("to_clip", to_array(glm::mat4(to_clip * draw.to_eye)));
        program->set("to_eye", to_array(glm::mat4(draw.to_eye * shrink)));
        program->set("normal_to_eye", to_array(glm::mat3(normal_matrix(turn))));
        if (film_.layers) gl.Uniform1ui(program->location("object"), draw.id);
        gl.FrontFace(glm::determinant(turn) < 0 ? GL_CW : GL_CCW);
        feeder.draw(draw);
    }
    for (const GLenum capability : {GL_DEPTH_TEST, GL_BLEND, GL_CULL_FACE}) enable(capability, false);
}

}  // namespace mural::scene
