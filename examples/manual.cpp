// The manual's snippets that no whole example has. They are here to be compiled.

#include <mural/scene.hpp>

#include <thread>

namespace manual {

// What the reader's program would have.
extern const mural::Matrix projection, view, sun_projection, sun_view;
void draw_my_scene(const mural::Matrix& projection, const mural::Matrix& view);
void draw_teapot();
void upload_my_scene();
void draw_my_frame(mural::Size size);
void decode_frame(int frame, mural::MutableImageView pixels);
void save(const mural::Frame& frame);
void show_progress(double fraction);
struct Widget {
    [[nodiscard]] mural::WindowHandle winId() const;
};

void poster() {
    const mural::Context context = mural::Context::headless();

    mural::render_image(context, "poster.png", {.size = {40'000, 30'000}},
                        [&](const mural::Tile& tile) { draw_my_scene(tile.crop(projection), view); });
}

void layers(mural::RenderOptions& options, const mural::MatrixD& projection) {
    options.layers = {
        .depth = "depth.tif", .normals = "normals.png", .ids = "ids.png", .projection = projection};
}

void steps(const mural::Context& context, const mural::RenderOptions& options, const mural::DrawTile& draw) {
    mural::Export job(context, "poster.png", options, draw);
    while (job.step()) show_progress(job.progress().fraction());
}

void file(const mural::Image& image) {
    mural::write_image("poster.tif", image.view(), {.pyramid = true, .dpi = 300});
}

void contexts() {
    const mural::Context context = mural::Context::headless();
    const mural::Context guest = mural::Context::adopt_current();
}

void sharing(const mural::Context& context, mural::Texture& texture) {
    mural::Context loader = mural::Context::headless({.share = &context, .make_current = false});
    std::jthread worker([&] {
        const mural::ScopedCurrent current(loader);
        decode_frame(0, texture.lock(mural::LockMode::write_discard).view());
    });
}

void target(const mural::Context& context, int x, int side) {
    mural::RenderTarget picture(context, {.size = {512, 512}, .samples = 4, .mipmaps = true});
    {
        const mural::Pass pass(picture, {.color = mural::Color{0.9F, 0.9F, 0.8F}});
        draw_teapot();
    }
    mural::draw_texture(picture.color(), {x, 0, side, side});
}

void shadow_map(const mural::Context& context) {
    mural::RenderTarget shadow(context,
                               {.size = {2048, 2048}, .colors = {}, .depth = mural::DepthBuffer::texture});
    {
        const mural::Pass pass(shadow);
        draw_my_scene(sun_projection, sun_view);
    }
    const mural::TextureBinding binding = shadow.depth().bind(1);
}

void locking(const mural::Context& context, mural::Size size, int frame) {
    mural::Texture video(context, {.size = size, .usage = {.write = true}});
    {
        const mural::TextureLock lock = video.lock(mural::LockMode::write_discard);
        decode_frame(frame, lock.view());
    }
}

void recording(const mural::Context& context, mural::RenderTarget& screen) {
    mural::Readback readback(context);
    for (int frame = 0; frame < 300; ++frame) {
        const mural::Pass pass(screen);
        draw_my_scene(projection, view);

        if (readback.full()) save(readback.collect());
        readback.submit();
    }
    while (readback.pending() > 0) save(readback.collect());
}

void embedding(const Widget* widget) {
    mural::View view({
        .parent = widget->winId(),
        .pacing = mural::Pacing::on_demand,
        .on_ready = [&](mural::View&) { upload_my_scene(); },
        .on_frame = [&](mural::View&, const mural::ViewFrame& frame) { draw_my_frame(frame.design); },
    });
}

void model() {
    namespace scene = mural::scene;

    const mural::Context context = mural::Context::headless();
    const scene::Scene model = scene::load("engine.glb");
    const mural::Size size{20'000, 15'000};
    const scene::Camera camera = scene::frame(model, {.azimuth = 60}, size.aspect());
    scene::Renderer(context).render(model, camera, {.edges = true}, "engine.tif",
                                    {.size = size, .samples = 4});
}

mural::scene::Material portrait(mural::scene::Scene& model, const mural::scene::Part& teapot) {
    namespace scene = mural::scene;

    const scene::NodeId portrait =
        model.add({.render_to_texture = scene::RenderToTexture{.size = {320, 240}}});
    model.add({.parts = {teapot}}, portrait);
    scene::Material picture{
        .base_color_map = {.node = portrait}, .alpha_mode = scene::AlphaMode::blend, .unlit = true};
    return picture;
}

}  // namespace manual
