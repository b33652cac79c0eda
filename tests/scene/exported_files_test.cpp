// Files that real programs wrote, from Debian's assimp-testmodels.

#include "studio.hpp"
#include "support/process.hpp"

#include <clocale>

namespace mural::test {
namespace {

namespace fs = std::filesystem;

class ExportedFiles : public testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists(models)) GTEST_SKIP() << "Debian's assimp-testmodels is not installed";
    }

    const fs::path models = "/usr/share/assimp/models";
};

TEST_F(ExportedFiles, OfEveryFormatShowSomething) {
    for (const char* name :
         {"3MF/box.3mf", "Collada/COLLADA.dae", "Collada/cube_UTF8BOM.dae",
          "Collada/teapot_instancenodes.DAE", "FBX/huesitos.fbx", "FBX/cubes_with_mirroring_and_pivot.fbx",
          "FBX/embedded_ascii/box.FBX", "OBJ/regr01.obj", "OBJ/concave_polygon.obj", "OFF/Wuson.off",
          "PLY/cube_binary.ply", "PLY/float-color.ply", "STL/3DSMaxExport.STL",
          "STL/triangle_with_two_solids.stl", "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
          "glTF2/BoxTextured-glTF-Embedded/BoxTextured.gltf", "glTF2/simple_skin/simple_skin.gltf"}) {
        EXPECT_GT(share_differing(draw_framed(load(models / name)).view(), draw(Scene()).view(), 5), 0.01)
            << name;
    }
}

TEST_F(ExportedFiles, LookTheSameInAHostWhoseLocaleHasADecimalComma) {
    const TempFolder locales;
    output_of({"localedef", "--inputfile=de_DE", "--charmap=ISO-8859-1", locales / "comma"});
    setenv("LOCPATH", locales.path().c_str(), 1);
    for (const char* name :
         {"3MF/box.3mf", "Collada/COLLADA.dae", "FBX/embedded_ascii/box.FBX", "OBJ/spider.obj",
          "OFF/Wuson.off", "PLY/Wuson.ply", "STL/Spider_ascii.stl", "glTF2/cameras/Cameras.gltf"}) {
        const Image expected = draw_framed(load(models / name));
        ASSERT_NE(std::setlocale(LC_ALL, "comma"), nullptr);
        EXPECT_STREQ(std::localeconv()->decimal_point, ",");
        EXPECT_EQ(share_differing(draw_framed(load(models / name)).view(), expected.view()), 0) << name;
        std::setlocale(LC_ALL, "C");
    }
    unsetenv("LOCPATH");
}

TEST_F(ExportedFiles, OfOneModelInFourFormatsHaveOneOutline) {
    const auto outline = [&](const char* name) {
        Scene scene = load(models / name);
        scene.up = {0, 1, 0};
        for (Node& node : scene.nodes) {
            for (Part& part : node.parts) part.material = std::make_shared<Material>(unlit({1, 1, 1}));
        }
        return draw_framed(scene, {200, 200});
    };
    const Image expected = outline("OBJ/WusonOBJ.obj");
    for (const char* name : {"OFF/Wuson.off", "PLY/Wuson.ply", "STL/Wuson.stl"})
        EXPECT_LT(share_differing(outline(name).view(), expected.view()), 0.002) << name;
}

TEST_F(ExportedFiles, CompressedWithDracoLookLikeThePlainOne) {
    const Image plain =
        draw_framed(load(models / "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"), {200, 200});
    EXPECT_LT(
        share_differing(draw_framed(load(models / "glTF2/draco/2CylinderEngine.gltf"), {200, 200}).view(),
                        plain.view(), 20),
        0.02);
}

TEST_F(ExportedFiles, InColladaAndFbxBringTexturesCamerasAndAnimations) {
    const Scene duck = load(models / "Collada/duck.dae");
    const Rgba feathers = pixel_at(draw(duck, frame(duck, {.index = 0}, 1)).view(), 32, 32);
    EXPECT_GT(feathers[1], feathers[2] + 80) << "the duck's texture is yellow";

    Scene figure = load(models / "FBX/animation_with_skeleton.fbx");
    const std::vector<Point> at_rest = corners_of(figure);
    figure.pose(figure.animations.at(0), figure.animations[0].duration() / 2);
    EXPECT_NE(corners_of(figure), at_rest);
}

TEST_F(ExportedFiles, ThatAreBrokenOnPurposeAreRefused) {
    for (const char* name :
         {"invalid/OutOfMemory.off", "invalid/empty.obj", "invalid/malformed.obj",
          "glTF2/IndexOutOfRange/IndexOutOfRange.gltf", "glTF2/RecursiveNodes/RecursiveNodes.gltf",
          "glTF2/MissingBin/BoxTextured.gltf", "glTF2/BoxWithInfinites-glTF-Binary/BoxWithInfinites.glb"}) {
        ASSERT_TRUE(fs::exists(models / name)) << name;
        EXPECT_THROW(load(models / name), Error) << name;
    }
}

}  // namespace
}  // namespace mural::test
