#include "scene/draw/surface.hpp"

#include "core/fail.hpp"

namespace mural::scene {
namespace {

struct Slot {
    TextureMap Material::* map;
    std::string_view macro;
    bool is_color;
    bool needs_light;
};

constexpr std::array<Slot, map_units> slots{{
    {&Material::base_color_map, "BASE_COLOR_MAP", true, false},
    {&Material::finish_map, "FINISH_MAP", false, true},
    {&Material::normal_map, "NORMAL_MAP", false, true},
    {&Material::occlusion_map, "OCCLUSION_MAP", false, true},
    {&Material::emissive_map, "EMISSIVE_MAP", true, false},
    {&Material::opacity_map, "OPACITY_MAP", false, false},
}};

Material plain_material(bool has_colors) {
    return {.base_color = has_colors ? Color{1, 1, 1} : linear_color({0.86F, 0.8F, 0.71F}),
            .roughness = 0.42F};
}

/// The shader's expression for a map's value.
std::string lookup(int unit, const TextureMap& map, bool is_color) {
    const std::string value = fmt::format("{}(maps[{}], map_place({}, surface.texcoord_{}))",
                                          map.node ? "rendered" : "texture", unit, unit, map.texcoord);
    return map.node && is_color ? fmt::format("decoded({})", value) : value;
}

}  // namespace

MeshTraits::MeshTraits(const Mesh& mesh)
    : primitive(mesh.primitive),
      normals(!mesh.normals.empty()),
      colors(!mesh.colors.empty()),
      texcoords{!mesh.texcoords[0].empty(), !mesh.texcoords[1].empty()} {}

Surface::Surface(Store& store, const Material* material, MeshTraits mesh, const Look& look,
                 const NodeTextures& node_textures)
    : material_(material != nullptr ? *material : plain_material(mesh.colors)), primitive_(mesh.primitive) {
    if (look.color) {
        const Color color = linear_color(*look.color);
        material_.base_color = {color.r, color.g, color.b, color.a * material_.base_color.a};
        if (color.a < 1) material_.alpha_mode = AlphaMode::blend;
    }
    if (material_.unlit) material_.emissive = {};
    const bool is_solid = primitive_ == Primitive::triangles;
    const bool is_lit = mesh.normals && !material_.unlit;
    if (!is_solid) material_.normal_map = {};
    if (material_.emissive == Vec3{}) material_.emissive_map = {};

    for (int unit = 0; unit < map_units; ++unit) {
        const Slot& slot = slots[unit];
        const TextureMap& map = material_.*slot.map;
        if (!map || (slot.needs_light && !is_lit)) continue;
        if (map.texcoord != 0 && map.texcoord != 1)
            fail(ErrorCode::bad_model, "a map uses set {} of a mesh's two sets of coordinates", map.texcoord);
        if (!mesh.texcoords.at(map.texcoord)) continue;

        const bool is_color =
            slot.is_color || (slot.map == &Material::finish_map && material_.specular_glossiness);
        textures_[unit] = map.node ? &node_textures(*map.node) : &store.texture(map.image, is_color);
        define(true, fmt::format("{} {}", slot.macro, lookup(unit, map, is_color)));
        define(true, fmt::format("TEXCOORDS_{}", map.texcoord));
        if (slot.map == &Material::normal_map) needs_.tangents = map.texcoord;
    }
    needs_.same_order = blends();
    needs_.edges = look.edges && is_solid;

    define(primitive_ == Primitive::points, "POINTS");
    define(primitive_ == Primitive::lines, "LINES");
    define(mesh.normals, "NORMALS");
    define(mesh.colors, "COLORS");
    define(needs_.edges, "EDGES");
    define(is_lit, "LIT");
    // Bare points would otherwise be a flat blot.
    define(primitive_ == Primitive::points && material == nullptr && !mesh.normals && !mesh.colors,
           "DEPTH_CUE");
    define(material_.metallic > 0, "METAL");
    define(material_.specular_glossiness.has_value(), "SPECULAR_GLOSSINESS");
    define(material_.emissive != Vec3{}, "EMISSIVE");
    define(material_.specular_tint != Material().specular_tint, "SPECULAR_TINT");
    define(material_.sheen != Vec3{}, "SHEEN");
    define(material_.double_sided, "DOUBLE_SIDED");
    define(material_.alpha_mode == AlphaMode::mask, "MASK");
    define(blends(), "BLEND");
    define(look.ambient_occlusion && !blends() && !material_.unlit, "AMBIENT_OCCLUSION");
}

void Surface::define(bool condition, std::string_view macro) {
    if (condition) macros_ += fmt::format("#define {}\n", macro);
}

const Program& Surface::program(Store& store, const std::string& shared_macros, bool widened) const {
    return store.surface_program(shared_macros + macros_ + (widened ? "#define WIDENED\n" : ""), widened);
}

void Surface::apply(const Gl& gl, const Program& program) const {
    const Material& m = material_;
    program.set("base_color", {m.base_color.r, m.base_color.g, m.base_color.b, m.base_color.a});
    const SpecularGlossiness finish =
        m.specular_glossiness.value_or(SpecularGlossiness{{m.metallic, 0, 0}, m.roughness});
    program.set("finish", {finish.specular[0], finish.specular[1], finish.specular[2], finish.glossiness});
    program.set("emissive", m.emissive);
    program.set("specular_tint", m.specular_tint);
    program.set("sheen", m.sheen);
    program.set("normal_scale", {m.normal_scale});
    program.set("occlusion_strength", {m.occlusion_strength});
    program.set("alpha_cutoff", {m.alpha_cutoff});

    constexpr std::array<const char*, map_units> samplers{"maps[0]", "maps[1]", "maps[2]",
                                                          "maps[3]", "maps[4]", "maps[5]"};
    std::array<std::array<Vec3, 2>, map_units> rows{};
    for (int unit = 0; unit < map_units; ++unit) {
        if (textures_[unit] == nullptr) continue;
        const TextureMap& map = m.*slots[unit].map;
        rows[unit] = map.transform;
        bind_map(gl, unit, *textures_[unit], map.wrap, map.smooth);
        program.set(samplers[unit], unit);
    }
    gl.Uniform3fv(program.location("map_rows"), 2 * map_units, rows[0][0].data());
}

void bind_map(const Gl& gl, int unit, const Texture& texture, std::array<Wrap, 2> wrap, bool smooth) {
    constexpr std::array<GLint, 3> modes{GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    gl.BindTexture(GL_TEXTURE_2D, texture.name());
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, modes.at(static_cast<std::size_t>(wrap[0])));
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, modes.at(static_cast<std::size_t>(wrap[1])));
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
}

}  // namespace mural::scene
