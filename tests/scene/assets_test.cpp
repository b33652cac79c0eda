#include "studio.hpp"

#include <sys/stat.h>

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// A square in `models/`, whose one material has the lines that a test gives.
class Assets : public testing::Test {
protected:
    void add_image(const fs::path& name) const {
        write_image(folder.write(name, ""), four_colors()->view(), {.format = FileFormat::png});
    }

    Image draw_with(const std::string& material, const fs::path& asset_root = {}) {
        folder.write("models/My Materials.mtl", "newmtl the paint\nKd 0.5 0.5 0.5\n" + material + "\n");
        const fs::path model =
            folder.write("models/a.obj",
                         "mtllib my materials.MTL\nusemtl the paint\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                         "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
        warnings.clear();
        return draw(
            load(model, {asset_root, [&](const std::string& warning) { warnings.push_back(warning); }}));
    }

    TempFolder folder;
    std::vector<std::string> warnings;
};

TEST_F(Assets, AreFoundDespiteSpacesBackslashesLetterCaseAndOptions) {
    add_image("models/Maps/My Wood.png");
    add_image("textures/beside.png");
    for (const char* line :
         {"Maps/My Wood.png", ".\\maps\\my wood.PNG", "-bm 0.5 -clamp on -mm 0 1 -s 1 1 Maps/My Wood.png  ",
          "\"Maps/My Wood.png\"", "C:\\Users\\me\\maps\\My Wood.png", "../textures/beside.png",
          "/home/me/beside.png"}) {
        EXPECT_EQ(hues(draw_with(std::string("map_Kd ") + line)), "rgb-") << line;
        EXPECT_THAT(warnings, testing::IsEmpty());
    }
}

TEST_F(Assets, AreMovedByAMapsOptions) {
    add_image("models/a.png");
    EXPECT_EQ(hues(draw_with("map_Kd -o 0.5 0 a.png")), "gr-b");
    EXPECT_EQ(hues(draw_with("map_Kd -s 0.5 0.5 1 a.png")), "bbbb");
}

TEST_F(Assets, ThatAreMissingAreNamedAndTheColourShows) {
    EXPECT_EQ(hues(draw_with("Kd 1 0 0\nmap_Kd gone.png")), "rrrr");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'gone.png' is missing")));
    EXPECT_EQ(hues(draw_with("Kd 1 0 0\nKe 1 1 1\nmap_Ke gone.png")), "rrrr") << "it must not glow all over";
}

TEST_F(Assets, OutsideTheFolderNeedAnAssetRoot) {
    add_image("models-private/secret.png");
    fs::create_directories(folder / "models");
    fs::create_symlink("../models-private/secret.png", folder / "models/link.png");
    for (const std::string& name :
         {std::string("../models-private/secret.png"), (folder / "models-private/secret.png").string(),
          std::string("link.png")}) {
        EXPECT_EQ(hues(draw_with("map_Kd " + name)), "----") << name;
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("outside the model's folder")));
        EXPECT_EQ(hues(draw_with("map_Kd " + name, folder.path())), "rgb-") << name;
    }
}

TEST_F(Assets, AreNotReachedThroughATexturesFolderThatIsALink) {
    add_image("private/secret.png");
    fs::create_directory_symlink("private", folder / "textures");
    EXPECT_EQ(hues(draw_with("map_Kd ../textures/secret.png")), "----");
}

TEST_F(Assets, AreNeverUrlsOrPipes) {
    draw_with("map_Kd https://assets.invalid/a.png");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("is a URL")));
    ASSERT_EQ(mkfifo((folder / "models/pipe.png").c_str(), 0600), 0);
    draw_with("map_Kd pipe.png");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("missing")));
}

TEST_F(Assets, ThatAreDamagedOrOversizedFailByName) {
    add_image("models/a.png");
    folder.write("models/cut.png", read_file(folder / "models/a.png").substr(0, 150));
    EXPECT_THAT([&] { draw_with("map_Kd cut.png"); }, fails_with(ErrorCode::bad_model, "cut.png"));

    write_image(folder / "models/a.jpg", four_colors(64)->view());
    EXPECT_EQ(hues(draw_with("map_Kd a.jpg")), "rgb-");
    const std::string jpeg = read_file(folder / "models/a.jpg");
    folder.write("models/cut.jpg", jpeg.substr(0, jpeg.size() - 100));
    EXPECT_THAT([&] { draw_with("map_Kd cut.jpg"); }, fails_with(ErrorCode::bad_model, "cut.jpg"));

    Image wide({max_texture_side + 1, 1}, {Channels::rgb});
    std::fill_n(wide.view().data, wide.view().row_bytes(), 0);
    write_image(folder / "models/wide.png", wide.view());
    EXPECT_THAT([&] { draw_with("map_Kd wide.png"); }, fails_with(ErrorCode::too_large, "wide.png"));
}

TEST_F(Assets, OfAMaterialSetItsOpacity) {
    const Rgba solid = quarters(draw_with(""))[0];
    for (const char* line : {"d 0.5", "Tr 0.5", "d 0.5\nTr 0"})
        EXPECT_NEAR(quarters(draw_with(line))[0][0], (solid[0] + backdrop[0]) / 2.0, 1) << line;
    add_image("models/a.png");
    EXPECT_EQ(quarters(draw_with("map_d a.png")), (std::array{solid, backdrop, backdrop, solid}));
}

TEST_F(Assets, InOpenExrKeepLightAboveOne) {
    const std::array<float, 3> light{7.5F, 0.25F, 0};
    const PixelFormat format{Channels::rgb, Sample::f32, Alpha::none, ColorSpace::linear};
    write_image(folder / "a.exr",
                ImageView::packed(reinterpret_cast<const std::uint8_t*>(light.data()), {1, 1}, format));
    const Image read(read_image(folder / "a.exr").view(), format);
    EXPECT_TRUE(std::equal(light.begin(), light.end(), reinterpret_cast<const float*>(read.view().data)));
}

}  // namespace
}  // namespace mural::test
