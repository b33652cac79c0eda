// Each stated limit, from just past it.

#include "studio.hpp"
#include "support/zip.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace mural::test {
namespace {

TEST(Limits, OfAConcavePolygonsCorners) {
    const auto saw = [](int corners) {
        std::string text = "v 0 -9 0\n";
        std::string face = "f 1";
        for (int i = 2; i <= corners; ++i) {
            text += fmt::format("v {} {} 0\n", corners / 2 - i, i % 2);
            face += fmt::format(" {}", i);
        }
        return text + face;
    };
    EXPECT_EQ(corners_of(load_text("a.obj", saw(200))).size(), 3 * 198);
    EXPECT_THAT([&] { load_text("a.obj", saw(20'001)); }, fails_with(ErrorCode::too_large, "20000"));
}

TEST(Limits, OfAMeshsIndices) {
    if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < 15'000'000'000)
        GTEST_SKIP() << "such a mesh takes 4 GB, which this machine cannot spare";
    Mesh mesh = rectangle();
    mesh.indices.resize(1'000'000'002);
    EXPECT_THAT([&] { add_normals(mesh); }, fails_with(ErrorCode::too_large, "1000000000"));
}

TEST(Limits, OfObjectsCountEachUse) {
    // A root, 20 groups, and 1,000 times 1,000 nodes in each.
    Scene scene;
    NodeId parent = Scene::root;
    for (const std::size_t uses : {20, 1000, 1000}) {
        const NodeId child = scene.add({}, parent);
        scene.nodes[parent].children.assign(uses, child);
        parent = child;
    }
    scene.add({.parts = {part_of(rectangle(), {})}});
    EXPECT_THAT([&] { draw(scene); }, fails_with(ErrorCode::too_large, "20000000"));
}

TEST(Limits, OfAnAccessorWithNoData) {
    const char* file = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
        "accessors": [{"count": 50000001, "type": "VEC3", "componentType": 5126}]})";
    EXPECT_THAT([&] { load_text("a.gltf", file); }, fails_with(ErrorCode::too_large, "50000000"));
}

TEST(Limits, OfAPartOfA3mfFile) {
    std::string file = zipped({{"_rels/.rels", "<Relationships/>"}});
    constexpr std::size_t unpacked_size_field = 24;
    file.replace(file.find("PK\1\2") + unpacked_size_field, 4, bytes_of<std::uint32_t>({0x8000'0000}));
    EXPECT_THAT([&] { load_text("a.3mf", file); }, fails_with(ErrorCode::too_large, "2 GB"));
}

TEST(Limits, OfNestedRenderToTextureNodes) {
    const auto nested = [](int depth) {
        Scene scene;
        Material material = unlit({1, 0, 0});
        for (int level = 0; level < depth; ++level) {
            const NodeId node =
                scene.add({.render_to_texture = RenderToTexture{.camera = head_on, .size = {99, 99}}});
            scene.add({.parts = {part_of(rectangle(2, 2), material)}}, node);
            material = {.base_color_map = {.node = node}, .unlit = true};
        }
        scene.add({.parts = {part_of(rectangle(2, 2), material)}});
        return draw(scene);
    };
    EXPECT_EQ(hues(nested(64)), "rrrr");
    EXPECT_THAT([&] { nested(65); }, fails_with(ErrorCode::too_large, "64 deep"));
}

}  // namespace
}  // namespace mural::test
