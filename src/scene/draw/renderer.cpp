#include <mural/render_target.hpp>
#include <mural/scene/renderer.hpp>

#include "core/fail.hpp"
#include "gl/export/outputs.hpp"
#include "scene/draw/shot.hpp"
#include "scene/view.hpp"

namespace mural::scene {
namespace {

constexpr int deepest_nesting = 64;
constexpr float widest_line = 250;
/// A larger texture has fine enough pixels, and its samples would take too much memory.
constexpr std::int64_t largest_multisampled = std::int64_t{1536} * 1536;

/// Draws each render-to-texture node when a material first asks for it.
class NodePainter {
public:
    NodePainter(Store& store, const Scene& scene, const Look& look, Size picture)
        : store_(store),
          scene_(scene),
          look_(look),
          scale_(static_cast<double>(std::min(picture.width, picture.height)) / draft_side) {}

    const Texture& texture_of(NodeId id) {
        if (id >= scene_.nodes.size() || !scene_.nodes[id].render_to_texture) {
            fail(ErrorCode::bad_model, "a material uses node {}, which does not render to a texture", id);
        }
        const auto [entry, is_new] = textures_.try_emplace(id);
        if (entry->second) return *entry->second;
        if (!is_new)
            fail(ErrorCode::bad_model,
                 "the render-to-texture nodes form a cycle: node {} shows its own picture", id);
        if (++depth_ > deepest_nesting)
            fail(ErrorCode::too_large, "render-to-texture nodes nest more than {} deep", deepest_nesting);
        entry->second = paint(id, *scene_.nodes[id].render_to_texture);
        --depth_;
        return *entry->second;
    }

    NodeTextures textures() {
        return [this](NodeId id) -> const Texture& { return texture_of(id); };
    }

private:
    Texture paint(NodeId id, const RenderToTexture& view) {
        check_image_size(view.size);
        const int longest = std::clamp(view.longest_side, 1, store_.context().info().max_target_size);
        const double scale =
            std::min(scale_, static_cast<double>(longest) / std::max(view.size.width, view.size.height));
        const auto side = [&](int length) {
            return std::max(1, static_cast<int>(std::lround(length * scale)));
        };
        const Size size{side(view.size.width), side(view.size.height)};

        Look look = look_;
        look.background = view.background;
        look.skybox = false;
        Shot shot(store_, scene_, id,
                  view.camera ? *view.camera : frame_children(scene_, id, view.size.aspect()), look, {size},
                  textures());
        RenderTarget target(
            store_.context(),
            {.size = size, .samples = size.area() <= largest_multisampled ? 4 : 0, .mipmaps = true});
        {
            const Pass pass(target, clear_nothing);
            shot.draw({size, Rect::of(size), Rect::of(size)});
        }
        return Texture(target.color().state());
    }

    Store& store_;
    const Scene& scene_;
    const Look& look_;
    double scale_;
    int depth_ = 0;
    /// Empty while it is being drawn.
    std::map<NodeId, std::optional<Texture>> textures_;
};

/// llvmpipe takes up to three times as long for small triangles with four samples as at twice the size.
bool prefers_supersampling(const Context& context, const RenderOptions& options, const Shot& shot) {
    constexpr std::int64_t pixels_per_small_triangle = 12;
    return context.info().renderer.starts_with("llvmpipe") && options.samples > 1 &&
           options.supersample == 1 &&
           options.size.area() < pixels_per_small_triangle * shot.triangle_count();
}

void check_look(const Look& look) {
    if (look.skybox && !look.environment)
        fail(ErrorCode::invalid_argument, "a skybox needs an environment picture");
    for (const float width : {look.line_width, look.point_size.value_or(1)}) {
        if (width > 0 && width <= widest_line) continue;
        fail(ErrorCode::invalid_argument, "lines and points must be between 0 and {} pixels wide, not {}",
             widest_line, width);
    }
}

}  // namespace

struct Renderer::State : Store {
    using Store::Store;
};

Renderer::Renderer(const Context& context) : state_(std::make_unique<State>(context)) {
    if (context.info().api == Api::es || context.info().version < 33) {
        fail(ErrorCode::unsupported, "drawing a scene needs desktop OpenGL 3.3, and this context has {}",
             context.info().version_text);
    }
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Renderer::State& Renderer::ready_state(const Look& look) const {
    if (!state_) fail(ErrorCode::stale_object, "this Renderer has been moved from");
    state_->state().require_current("this renderer");
    state_->drop_orphans();
    check_look(look);
    return *state_;
}

void Renderer::draw(const Scene& scene, const Camera& camera, const Look& look, Size size) {
    Store& store = ready_state(look);
    check_image_size(size);
    NodePainter painter(store, scene, look, size);
    StateGuard guard(store.gl());
    guard.viewport(Rect::of(size));
    Shot(store, scene, Scene::root, camera, look, {size}, painter.textures())
        .draw({size, Rect::of(size), Rect::of(size)});
}

RenderReport Renderer::render(const Scene& scene, const Camera& camera, const Look& look,
                              const Destination& destination, RenderOptions options) {
    Store& store = ready_state(look);

    // The camera decides what is shown, so a window only gives the size.
    const Rect region = std::exchange(options.region, {});
    options.size = output_size(options);
    options.region = region;
    options.window = {};
    options.magnification = 0;
    options.method = CropMethod::projection;
    options.alpha = look.background.a < 1 && !look.skybox ? Alpha::premultiplied : Alpha::none;

    const PixelFormat pixels = drawn_pixels(destination, options);
    const Layers& layers = options.layers;
    const Film film{options.size, pixels.space == ColorSpace::linear, pixels.sample == Sample::u8,
                    !layers.depth.empty() || !layers.normals.empty() || !layers.ids.empty()};
    NodePainter painter(store, scene, look, film.size * options.supersample);
    Shot shot(store, scene, Scene::root, camera, look, film, painter.textures());
    if (prefers_supersampling(store.context(), options, shot)) {
        options.samples = 0;
        options.supersample = 2;
    }
    options.layers.projection = shot.projection();
    options.is_blank = [&](const Tile& tile) { return shot.is_blank(tile); };
    // The shot turns this off while it draws. It has samples averaged in linear light.
    StateGuard guard(store.gl());
    guard.enable(GL_FRAMEBUFFER_SRGB, true);
    return render_image(store.context(), destination, options, [&](const Tile& tile) { shot.draw(tile); });
}

}  // namespace mural::scene
