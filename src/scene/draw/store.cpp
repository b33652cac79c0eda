#include "scene/draw/store.hpp"

#include <mural/sizing.hpp>

#include "core/simd.hpp"
#include "core/srgb.hpp"
#include "embedded/display_glsl.hpp"
#include "embedded/fragment_glsl.hpp"
#include "embedded/surroundings_glsl.hpp"
#include "embedded/vertex_glsl.hpp"
#include "embedded/widen_glsl.hpp"
#include "gl/texture_state.hpp"
#include "scene/draw/panorama.hpp"

#include <cstring>

namespace mural::scene {
namespace {

MURAL_VECTORISED void average(const std::uint8_t* __restrict above, const std::uint8_t* __restrict below,
                              std::size_t count, std::uint8_t* __restrict out) {
    for (std::size_t x = 0; x < count; ++x) {
        for (std::size_t i = 0; i < 4; ++i) {
            const std::size_t left = 8 * x + i;
            out[4 * x + i] = (above[left] + above[left + 4] + below[left] + below[left + 4] + 2) / 4;
        }
    }
}

/// Corrects the colours of `average` for the sRGB curve, which changes nothing where all four are alike.
void weigh_by_light(const std::uint8_t* above, const std::uint8_t* below, std::size_t count,
                    std::uint8_t* out) {
    const SrgbTables& curve = SrgbTables::get();
    for (; count > 0; --count, above += 8, below += 8, out += 4) {
        if (std::memcmp(above, below, 8) == 0 && std::memcmp(above, above + 4, 4) == 0) continue;
        for (int i = 0; i < 3; ++i) {
            out[i] =
                curve.encode_byte(0.25F * (curve.decode_byte(above[i]) + curve.decode_byte(above[i + 4]) +
                                           curve.decode_byte(below[i]) + curve.decode_byte(below[i + 4])));
        }
    }
}

/// The next mipmap level of packed 8-bit RGBA. A software renderer takes ten times as long to draw it.
Image halved(ImageView image, bool is_encoded) {
    const Size size{std::max(image.size.width / 2, 1), std::max(image.size.height / 2, 1)};
    Image half(size, image.format);
    // A single column is read as a row of the same pixels.
    if (image.size.width == 1) image.size = {image.size.height, 1};
    const MutableImageView out = MutableImageView::packed(
        half.view().data, {image.size.width / 2, std::max(image.size.height / 2, 1)}, image.format);
    for (int y = 0; y < out.size.height; ++y) {
        const std::uint8_t* below = image.row(std::min(2 * y + 1, image.size.height - 1));
        average(image.row(2 * y), below, out.size.width, out.row(y));
        if (is_encoded) weigh_by_light(image.row(2 * y), below, out.size.width, out.row(y));
    }
    return half;
}

Texture upload(const Context& context, ImageView image, bool is_color) {
    const bool is_bytes = image.format.sample == Sample::u8;
    const bool is_encoded = is_color && image.format.space != ColorSpace::linear;
    PixelFormat pixels{Channels::rgba, is_bytes ? Sample::u8 : Sample::f32, Alpha::straight,
                       image.format.space};
    if (!is_bytes && is_color) pixels.space = ColorSpace::linear;

    Image converted;
    if (const Size size = reduced(image.size, context.info().max_texture_size);
        image.format != pixels || size != image.size) {
        converted = resized(image, size, pixels);
        image = converted.view();
    }
    if (!is_bytes) {
        // A sun can be brighter than a half float, and infinity would spread through the mipmaps.
        if (converted.size().empty()) image = (converted = Image(image, pixels)).view();
        for (float& value : std::span(reinterpret_cast<float*>(converted.view().data), 4 * image.size.area()))
            value = std::min(std::max(0.0F, value), 65000.0F);
    }

    const TextureFormat format = !is_bytes    ? TextureFormat::rgba16f
                                 : is_encoded ? TextureFormat::srgba8
                                              : TextureFormat::rgba8;
    const bool halves_here = is_bytes && !context.info().hardware;
    Texture texture(context, {.size = image.size,
                              .format = format,
                              .usage = {},
                              .mipmaps = halves_here ? Mipmaps::manual : Mipmaps::automatic});
    // A lock would copy the pixels once more, and keep that copy.
    const Gl& gl = context.state()->gl();
    StateGuard guard(gl);
    guard.unpack(0, 0);
    guard.bind_texture(texture.name());
    for (int level = 0; level < (halves_here ? texture.levels() : 1); ++level) {
        if (level > 0) image = (converted = halved(image, is_encoded)).view();
        gl.TexSubImage2D(GL_TEXTURE_2D, level, 0, 0, image.size.width, image.size.height, GL_RGBA,
                         is_bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, image.data);
    }
    texture.state()->update_mipmaps(gl);
    gl.check("uploading a texture");
    return texture;
}

}  // namespace

const GpuMesh& Store::mesh(const std::shared_ptr<const Mesh>& mesh, MeshNeeds needs) {
    return meshes_.get(mesh, needs, [&] { return GpuMesh(state(), *mesh, needs); });
}

const Texture& Store::texture(const std::shared_ptr<const Image>& image, bool is_color) {
    return textures_.get(image, is_color ? Use::color : Use::data,
                         [&] { return upload(context_, image->view(), is_color); });
}

const Texture& Store::blurred(const std::shared_ptr<const Image>& panorama) {
    return textures_.get(panorama, Use::blurred,
                         [&] { return upload(context_, blur_panorama(panorama->view()).view(), true); });
}

const Program& Store::surface_program(const std::string& macros, bool widened) {
    const std::initializer_list<std::string_view> parts{macros,
                                                        embedded::vertex_glsl,
                                                        embedded::widen_glsl,
                                                        "#ifdef FRAGMENT",
                                                        embedded::display_glsl,
                                                        embedded::surroundings_glsl,
                                                        embedded::fragment_glsl,
                                                        "#endif"};
    return surface_programs_.try_emplace(macros, state(), parts, widened).first->second;
}

const ScreenProgram& Store::screen_program(const std::string& source) {
    return screen_programs_.try_emplace(source, state(), source).first->second;
}

void Store::drop_orphans() {
    meshes_.drop_orphans();
    textures_.drop_orphans();
}

}  // namespace mural::scene
