#include "studio.hpp"

#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

namespace mural::test {
namespace {

using Json = nlohmann::json;

const std::vector<float> square_positions{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};

/// A file that starts as one node with an unlit square.
class Gltf : public testing::Test {
protected:
    Gltf() {
        attributes()["POSITION"] = add("VEC3", square_positions);
        primitive()["indices"] = add<std::uint8_t>("SCALAR", {0, 1, 2, 0, 2, 3});
    }

    Json& node() { return json["nodes"][0]; }
    Json& primitive() { return json["meshes"][0]["primitives"][0]; }
    Json& attributes() { return primitive()["attributes"]; }
    Json& material() { return json["materials"][0]; }
    Json& last_accessor() { return json["accessors"].back(); }

    int add_view(const std::string& bytes) {
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
        binary += bytes;
        binary.resize((binary.size() + 3) / 4 * 4);
        return static_cast<int>(json["bufferViews"].size()) - 1;
    }

    template <typename T>
    int add(const std::string& type, const std::vector<T>& values, bool normalized = false) {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
        const int component =
            std::is_same_v<T, float> ? 5126 : 5118 + 2 * int{sizeof(T)} + int{std::is_unsigned_v<T>};
        json["accessors"].push_back({{"bufferView", add_view(bytes_of(values))},
                                     {"type", type},
                                     {"componentType", component},
                                     {"count", values.size() / width},
                                     {"normalized", normalized}});
        return static_cast<int>(json["accessors"].size()) - 1;
    }

    void add_texture() {
        write_image(folder / "my map.png", four_colors()->view());
        json["images"][0] = {{"bufferView", add_view(read_file(folder / "my map.png"))}};
        json["textures"][0] = {{"source", 0}};
        material()["pbrMetallicRoughness"]["baseColorTexture"] = {{"index", 0}};
        attributes()["TEXCOORD_0"] = add<float>("VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
    }

    [[nodiscard]] std::string glb() const {
        const auto chunk = [](const char* type, const std::string& data) {
            return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(data.size())}) + std::string(type, 4) +
                   data;
        };
        const std::string chunks = chunk("JSON", json.dump()) + chunk("BIN", binary);
        return "glTF" + bytes_of<std::uint32_t>({2, static_cast<std::uint32_t>(12 + chunks.size())}) + chunks;
    }
    [[nodiscard]] Scene scene() const { return load(folder.write("a.glb", glb())); }

    TempFolder folder;
    std::string binary;
    Json json = Json::parse(
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "buffers": [{}],
        "meshes": [{"primitives": [{"material": 0}]}], "materials": [{"extensions": {"KHR_materials_unlit": {}}}]})");
};

TEST_F(Gltf, TakesItsDataFromAChunkAFileOrADataUri) {
    EXPECT_EQ(corners_of(scene()), square);
    add_texture();
    folder.write("my data.bin", binary);
    json["buffers"][0]["uri"] = "my%20data.bin";
    json["images"][0] = {{"uri", "my%20map.png"}};
    EXPECT_EQ(quarters(draw(load(folder.write("a.gltf", "\xEF\xBB\xBF" + json.dump())))),
              (std::array{red, green, blue, white}));

    json["buffers"][1]["uri"] = "data:application/octet-stream;base64,AAIDAA==";
    json["bufferViews"][1] = {{"buffer", 1}, {"byteLength", 3}};
    json["accessors"][1]["count"] = 3;
    EXPECT_EQ(corners_of(scene()), std::vector(square.begin() + 3, square.end()));
}

TEST_F(Gltf, ReadsInterleavedAndQuantisedAccessors) {
    constexpr std::int16_t one = 32767;
    attributes()["POSITION"] = add<std::int16_t>(
        "VEC3", {9, -one, -one - 1, 0, 9, one, -one, 0, 9, one, one, 0, 9, -one, one, 0}, true);
    last_accessor().update({{"count", 4}, {"byteOffset", 2}});
    json["bufferViews"].back()["byteStride"] = 8;
    json["extensionsRequired"] = {"KHR_mesh_quantization"};
    EXPECT_EQ(corners_of(scene()), square);
}

TEST_F(Gltf, ReadsSparseAccessorsWithAndWithoutABase) {
    Json& positions = json["accessors"][0];
    positions["sparse"] = {{"count", 1},
                           {"indices", {{"bufferView", add_view("\3")}, {"componentType", 5121}}},
                           {"values", {{"bufferView", add_view(bytes_of<float>({7, 8, 9}))}}}};
    EXPECT_THAT(corners_of(scene()),
                testing::ElementsAre(square[0], square[1], square[2], square[0], square[2], Point{7, 8, 9}));
    positions.erase("bufferView");
    EXPECT_THAT(corners_of(scene()),
                testing::ElementsAre(Point{}, Point{}, Point{}, Point{}, Point{}, Point{7, 8, 9}));
}

TEST_F(Gltf, SpellsOutEveryPrimitiveMode) {
    primitive().erase("indices");
    const std::array<std::vector<int>, 7> expected{{{0, 1, 2, 3},
                                                    {0, 1, 2, 3},
                                                    {0, 1, 1, 2, 2, 3, 3, 0},
                                                    {0, 1, 1, 2, 2, 3},
                                                    {},
                                                    {0, 1, 2, 1, 3, 2},
                                                    {0, 1, 2, 0, 2, 3}}};
    for (const int mode : {0, 1, 2, 3, 5, 6}) {
        primitive()["mode"] = mode;
        std::vector<Point> corners;
        for (const int vertex : expected[mode]) corners.push_back(square[vertex == 3 ? 5 : vertex]);
        EXPECT_EQ(corners_of(scene(), mode == 0  ? Primitive::points
                                      : mode < 4 ? Primitive::lines
                                                 : Primitive::triangles),
                  corners)
            << mode;
    }
}

TEST_F(Gltf, DecodesMeshoptBuffers) {
    const auto compress = [&](int view, const std::vector<unsigned char>& packed, Json details) {
        details.update(Json(json["bufferViews"][add_view(bytes_of(packed))]));
        json["bufferViews"][view] = {
            {"buffer", 1}, {"byteLength", 48}, {"extensions", {{"EXT_meshopt_compression", details}}}};
    };
    std::vector<unsigned char> vertices(1000);
    vertices.resize(
        meshopt_encodeVertexBuffer(vertices.data(), vertices.size(), square_positions.data(), 4, 12));
    compress(0, vertices, {{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", 12}});
    std::vector<unsigned char> indices(1000);
    indices.resize(meshopt_encodeIndexBuffer(indices.data(), indices.size(),
                                             std::array{0U, 1U, 2U, 0U, 2U, 3U}.data(), 6));
    compress(1, indices, {{"mode", "TRIANGLES"}, {"count", 6}, {"byteStride", 2}});
    json["accessors"][1]["componentType"] = 5123;
    json["buffers"][1] = {{"byteLength", 60},
                          {"extensions", {{"EXT_meshopt_compression", {{"fallback", true}}}}}};
    json["extensionsRequired"] = {"EXT_meshopt_compression"};
    EXPECT_THAT(corners_of(scene()), testing::UnorderedElementsAreArray(square));
}

TEST_F(Gltf, TransformsTexturesAndChoosesTheirCoordinates) {
    add_texture();
    Json& use = material()["pbrMetallicRoughness"]["baseColorTexture"];
    use["extensions"]["KHR_texture_transform"] = {{"offset", {0, 1}}, {"rotation", 1.57079633}};
    EXPECT_EQ(quarters(draw(scene())), (std::array{blue, red, white, green}));

    attributes()["TEXCOORD_1"] = add<std::uint8_t>("VEC2", std::vector<std::uint8_t>(8, 64), true);
    use["extensions"]["KHR_texture_transform"] = {{"texCoord", 1}, {"scale", {3, 1}}};
    EXPECT_EQ(hues(draw(scene())), "gggg");
}

TEST_F(Gltf, WrapsAsItsSamplerSays) {
    add_texture();
    material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"] = {
        {"offset", {1, 1}}};
    json["textures"][0]["sampler"] = 0;
    json["samplers"][0] = {{"wrapS", 33648}, {"wrapT", 33071}};
    EXPECT_EQ(quarters(draw(scene())), (std::array{white, blue, white, blue}));
}

TEST_F(Gltf, MultipliesLinearVertexColours) {
    attributes()["COLOR_0"] = add("VEC3", std::vector<float>(12, 0.431721F));
    material()["pbrMetallicRoughness"]["baseColorFactor"] = {0.5, 0, 0, 1};
    EXPECT_EQ(quarters(draw(scene()))[0], (Rgba{128, 0, 0, 255}));
}

TEST_F(Gltf, ReadsMaterialExtensionsAndLights) {
    material() = Json::parse(
        R"({"emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
        "KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 1, 0, 1], "specularFactor": [1, 0, 0], "glossinessFactor": 0.75}}})");
    json["extensions"]["KHR_lights_punctual"]["lights"][0] = {
        {"type", "spot"}, {"intensity", 9}, {"spot", {{"outerConeAngle", 0.5235988}}}};
    node()["extensions"]["KHR_lights_punctual"]["light"] = 0;
    const Node read = scene().nodes[1];
    const Material& surface = *read.parts[0].material;
    EXPECT_EQ(surface.emissive, (Vec3{4, 2, 0}));
    EXPECT_EQ(surface.base_color, (Color{0, 1, 0}));
    EXPECT_EQ(surface.specular_glossiness.value().glossiness, 0.75F);
    EXPECT_EQ(surface.alpha_mode, AlphaMode::mask);
    EXPECT_EQ(surface.alpha_cutoff, 0.25F);
    EXPECT_EQ(read.light.value().intensity, 9);
    EXPECT_NEAR(read.light.value().outer_angle, 30, 1e-4);
}

TEST_F(Gltf, DoesNotGlowAllOverWhenItsEmissiveMapIsMissing) {
    add_texture();
    material() = {{"emissiveFactor", {1, 1, 1}}, {"emissiveTexture", {{"index", 0}}}};
    EXPECT_EQ(scene().nodes[1].parts[0].material->emissive, (Vec3{1, 1, 1}));
    json["images"][0] = {{"uri", "gone.png"}};
    EXPECT_EQ(scene().nodes[1].parts[0].material->emissive, Vec3{});
}

TEST_F(Gltf, DrawsInstances) {
    node()["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", add<float>("VEC3", {-0.5, 0.5, 0, 0.5, -0.5, 0})},
        {"SCALE", add("VEC3", std::vector<float>(6, 0.25F))}};
    EXPECT_EQ(quarters(draw(scene())), (std::array{white, backdrop, backdrop, white}));
}

TEST_F(Gltf, LooksThroughItsCameras) {
    json["cameras"] = {{{"type", "perspective"}, {"perspective", {{"yfov", 1.57079633}, {"znear", 0.1}}}},
                       {{"type", "orthographic"},
                        {"orthographic", {{"xmag", 2}, {"ymag", 2}, {"znear", 0}, {"zfar", 100}}}}};
    json["nodes"][1] = {{"camera", 1}, {"translation", {1, 1, 50}}};
    json["nodes"][2] = {{"camera", 0}, {"translation", {-1, -1, 2}}, {"scale", {3, 3, 3}}};
    json["scenes"][0]["nodes"] = {0, 1, 2};
    const Scene read = scene();
    const Image corner = draw(read, frame(read, {.index = 0}, 1));
    EXPECT_EQ(quarters(corner), (std::array{backdrop, white, backdrop, backdrop}));
    EXPECT_EQ(pixel_at(corner.view(), 63, 0), white);
    EXPECT_EQ(quarters(draw(read, frame(read, {.index = 1}, 1))),
              (std::array{backdrop, backdrop, white, backdrop}));
}

TEST_F(Gltf, MorphsThenSkinsAndIgnoresTheSkinnedNodesOwnTransform) {
    primitive()["targets"][0]["POSITION"] = add<float>("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    attributes()["JOINTS_0"] = add<std::uint8_t>("VEC4", {0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    attributes()["WEIGHTS_0"] = add<float>("VEC4", {0.5, 0.5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    const int bind = add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -5, 0, 0, 1,
                                         1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -5, 0, 0, 1});
    json["skins"][0] = {{"joints", {1, 2}}, {"inverseBindMatrices", bind}};
    node().update({{"skin", 0}, {"translation", {99, 99, 99}}, {"weights", {0.25}}});
    json["nodes"][1] = {{"translation", {5, 0, 0}}, {"children", {2}}};
    json["nodes"][2] = Json::object();
    json["scenes"][0]["nodes"] = {0, 1};
    const int times = add<float>("SCALAR", {0, 2});
    json["animations"][0] = {{"samplers",
                              {{{"input", times}, {"output", add<float>("VEC3", {0, 0, 0, 0, 12, 0})}},
                               {{"input", times}, {"output", add<float>("SCALAR", {0, 1})}}}},
                             {"channels",
                              {{{"sampler", 0}, {"target", {{"node", 2}, {"path", "translation"}}}},
                               {{"sampler", 1}, {"target", {{"node", 0}, {"path", "weights"}}}}}}};
    Scene read = scene();
    EXPECT_EQ(corners_of(read)[0], (Point{-1, -1, 1}));
    EXPECT_EQ(read.animations.at(0).duration(), 2);
    read.pose(read.animations[0], 1);
    EXPECT_EQ(corners_of(read)[0], (Point{-1, 2, 2}));
    EXPECT_EQ(corners_of(read)[1], square[1]);
}

TEST_F(Gltf, FailsByNameOnlyForARequiredExtension) {
    json["extensionsUsed"] = {"KHR_texture_basisu"};
    EXPECT_EQ(corners_of(scene()), square);
    json["extensionsRequired"] = {"KHR_texture_basisu"};
    EXPECT_THAT([&] { return scene(); }, fails_with(ErrorCode::unsupported, "KHR_texture_basisu"));
}

TEST_F(Gltf, RefusesEachKindOfDamage) {
    const Json sound = json;
    const std::array<std::tuple<const char*, Json, const char*>, 7> faults{
        {{"/accessors/0/count", 4'000'000'000, "past the end"},
         {"/accessors/0/count", 3, "vertex 3"},
         {"/bufferViews/0/byteLength", 1000, "cut off"},
         {"/nodes/0/children", Json::array({0}), "cycle"},
         {"/nodes/0/mesh", 7, "\"meshes\""},
         {"/nodes/0/translation", "far", "no valid glTF"},
         {"/scenes/0/nodes", Json::array(), "nothing to draw"}}};
    for (const auto& [place, value, words] : faults) {
        json = sound;
        json[Json::json_pointer(place)] = value;
        EXPECT_THAT([&] { return scene(); }, fails_with(ErrorCode::bad_model, words));
    }
    json = sound;
    for (std::size_t length = 0; length < glb().size(); length += 3) {
        EXPECT_THAT([&] { load_text("a.glb", glb().substr(0, length)); }, fails_with(ErrorCode::bad_model));
    }
}

TEST_F(Gltf, ReadsNoBufferOutsideItsFolder) {
    folder.write("private.bin", binary);
    json["buffers"][0]["uri"] = "..%2Fprivate.bin";
    const auto model = folder.write("models/a.gltf", json.dump());
    EXPECT_THAT([&] { load(model); }, fails_with(ErrorCode::io, "outside"));
    EXPECT_EQ(corners_of(load(model, {folder.path()})), square);
}

}  // namespace
}  // namespace mural::test
