#include "studio.hpp"
#include "support/zip.hpp"

#include <fmt/format.h>

#include <regex>

namespace mural::test {
namespace {

const std::string square_rows = "-1 -1 0\n1.0 -1 0\n1 1 0\n-1 1 0\n";
const std::string square_obj = "v -1 -1 0\nv 1.0 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string faces = "element face 1\nproperty list uchar int vertex_indices\n";
const std::string square_ply =
    "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz + faces + "end_header\n" + square_rows + "4 0 1 2 3\n";
const std::string square_off = "OFF\n4 1 0\n" + square_rows + "4 0 1 2 3\n";
const std::string square_stl =
    "solid a vertex\nfacet normal 0 0 0\nouter loop\nvertex -1 -1 0\nvertex 1.0 -1 0\nvertex 1 1 "
    "0\nendloop\nendfacet\n"
    "facet normal nan nan nan\nouter loop\nvertex -1 -1 0\nvertex 1 1 0\nvertex -1 1 "
    "0\nendloop\nendfacet\nendsolid\n";
const std::array<std::pair<std::string, std::string>, 4> text_files{
    {{"a.obj", square_obj}, {"a.ply", square_ply}, {"a.off", square_off}, {"a.stl", square_stl}}};

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
    return std::regex_replace(text, std::regex(pattern), with);
}

std::string binary_stl() {
    std::string file = "solid exported by a tool that knows no better";
    file.resize(80, ' ');
    file += bytes_of<std::uint32_t>({2});
    file += bytes_of<float>({0, 0, 0, -1, -1, 0, 1, -1, 0, 1, 1, 0}) + "xx";
    return file + bytes_of<float>({0, 0, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0}) + "xx";
}

std::string binary_ply(bool big) {
    const auto ordered = [big](std::string bytes, std::size_t size) {
        for (auto at = bytes.begin(); big && at != bytes.end(); at += size) std::reverse(at, at + size);
        return bytes;
    };
    return fmt::format("ply\nformat binary_{}_endian 1.0\nelement vertex 4\n{}{}end_header\n",
                       big ? "big" : "little", replaced(xyz, "float", "double"), faces) +
           ordered(bytes_of<double>({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}), 8) + "\4" +
           ordered(bytes_of<int>({0, 1, 2, 3}), 4);
}

TEST(TextFormats, GiveTheSameMeshHoweverTheyAreSaved) {
    for (const auto& [name, clean] : text_files) {
        for (const std::string& saved :
             {clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\xEF\xBB\xBF" + clean,
              replaced(clean, " ", "\t  "), replaced(clean, "\n", " \n\n"),
              replaced(clean, "1\\.0 ", "+1.E0 "), clean.substr(0, clean.size() - 1)}) {
            EXPECT_EQ(corners_of(load_text(name, saved)), square) << saved;
        }
    }
    EXPECT_EQ(corners_of(load_text("Größe 1.OBJ", square_obj)), square);
}

TEST(TextFormats, NameADecimalCommaAndItsLine) {
    for (const auto& file : text_files) {
        EXPECT_THAT([&] { load_text(file.first, replaced(file.second, "1\\.0 ", "1,0 ")); },
                    fails_with(ErrorCode::bad_model, "'1,0' has a comma"));
    }
    EXPECT_THAT([] { load_text("a.obj", "# one\r\n\r\nv 0,5 0 0"); },
                fails_with(ErrorCode::bad_model, "a.obj': line 3"));
}

TEST(Formats, ThatAnnounceTheirLengthRefuseEveryTruncation) {
    const std::array<std::tuple<std::string, std::string, int>, 5> files{{{"a.ply", square_ply, 1},
                                                                          {"a.off", square_off, 1},
                                                                          {"a.stl", square_stl, 6},
                                                                          {"a.stl", binary_stl(), 0},
                                                                          {"a.ply", binary_ply(true), 0}}};
    for (const auto& [name, whole, spare] : files) {
        for (std::size_t length = 0; length + spare < whole.size(); ++length) {
            const auto attempt = [&, name = name, whole = whole] {
                load_text(name, whole.substr(0, length));
            };
            EXPECT_THAT(attempt, fails_with(ErrorCode::bad_model)) << name << " cut to " << length;
        }
    }
}

TEST(Formats, RefuseWhatCannotBeDrawnByItsCause) {
    const std::array<std::array<std::string, 3>, 9> files{{
        {"a.obj", "# only words\nusemtl a\n", "nothing to draw"},
        {"a.obj", square_obj + "f 1 2 5\n", "no vertex 5"},
        {"a.obj", "v 0 nan 0\n", "not finite"},
        {"a.obj", std::string("\xFF\xFEv\0 \0", 6), "UTF-16"},
        {"a.obj", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"a.ply", replaced(square_ply, "vertex 4", "vertex 4000000000"), "no room"},
        {"a.ply", replaced(square_ply, "2 3", "2 9"), "vertex 9"},
        {"a.off", replaced(square_off, "4 1 0", "4000000000 1 0"), "cut off"},
        {"a.3mf", "no archive", "ZIP"},
    }};
    for (const auto& file : files)
        EXPECT_THAT([&] { load_text(file[0], file[1]); }, fails_with(ErrorCode::bad_model, file[2]));
    EXPECT_THAT([] { load_text("a.step", "x"); }, fails_with(ErrorCode::unsupported, ".obj"));
    EXPECT_THAT([] { load("no/such.obj"); }, fails_with(ErrorCode::io, "no/such.obj"));
}

TEST(Formats, KeepSurveyCoordinatesSmooth) {
    const auto cone = [](double east, double north) {
        std::string text = fmt::format("v {} {} 0.05\n", east, north);
        for (int i = 0; i < 60; ++i)
            text += fmt::format("v {} {} 0\n", east + 0.1 * std::cos(i * 0.1047),
                                north + 0.1 * std::sin(i * 0.1047));
        for (int i = 2; i < 61; ++i) text += fmt::format("f 1 {} {}\n", i, i + 1);
        return draw_framed(load_text("a.obj", text), {200, 200});
    };
    EXPECT_LT(share_differing(cone(512'345.678, 5'412'345.678).view(), cone(0, 0).view(), 2), 1e-4);
}

TEST(Stl, IsBinaryEvenIfItBeginsWithSolidAndIsLitDespiteZeroNormals) {
    const Scene scene = load_text("a.stl", binary_stl());
    EXPECT_EQ(corners_of(scene), square);
    EXPECT_EQ(scene.up, (Point{0, 0, 1}));
    EXPECT_GT(quarters(draw(scene))[0][0], 150);
}

TEST(Obj, TakesEveryFormOfCorner) {
    const std::string lists = "v -1 -1 0\nv 1 -1 0 1\nv 1 1 0\nv -1 \\\n 1 0 # last\nvt 0 0\nvn 0 0 1\n";
    for (const char* face : {"f 1/1 2/1 3/1 4/1", "f 1//1 2//1 3//1 4//1", "f -4/-1/-1 -3/1/1 -2/1/1 -1/1/1",
                             "f 1/ 2// 3/1/ 4"}) {
        EXPECT_EQ(corners_of(load_text("a.obj", lists + face)), square) << face;
    }
    const Scene mixed = load_text("a.obj", lists + "l 1/1 2/1 3/1\np 4/1\n");
    EXPECT_EQ(corners_of(mixed, Primitive::lines), (std::vector{square[0], square[1], square[1], square[2]}));
    EXPECT_EQ(corners_of(mixed, Primitive::points), std::vector{square[5]});
}

TEST(Obj, LeavesTheNotchOfAConcavePolygonOpen) {
    const Image image =
        draw(load_text("a.obj", "v 1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nf 1 2 3 4 5 6\n"));
    EXPECT_THAT(quarters(image), testing::ElementsAre(testing::Ne(backdrop), backdrop, testing::Ne(backdrop),
                                                      testing::Ne(backdrop)));
    EXPECT_EQ(pixel_at(image.view(), 36, 28), backdrop);
}

TEST(Obj, IsLitWhenItsWindingContradictsItsNormals) {
    const Image wound_wrongly =
        draw(load_text("a.obj", replaced(square_obj, "f.*", "vn 0 0 1\nf 4//1 3//1 2//1 1//1")));
    EXPECT_EQ(quarters(wound_wrongly), quarters(draw(load_text("a.obj", square_obj))));
}

TEST(Obj, HasVertexColoursFromZeroToOneOrInBytes) {
    for (const char* green_vertex : {"$1 0 1 0", "$1 0 255 0"})
        EXPECT_EQ(hues(draw(load_text("a.obj", replaced(square_obj, "(v .*)", green_vertex)))), "gggg");
}

TEST(Ply, ReadsEitherByteOrder) {
    for (const bool big : {false, true}) EXPECT_EQ(corners_of(load_text("a.ply", binary_ply(big))), square);
}

TEST(Ply, ReadsStripsAndSkipsUnknownElements) {
    const Scene scene = load_text(
        "a.ply",
        "ply\nformat ascii 1.0\nelement note 1\nproperty list uchar float numbers\nelement vertex 4\n" + xyz +
            "element tristrips 1\nproperty list int int vertex_indices\nend_header\n2 7 7\n" + square_rows +
            "8 1 2 0 3 -1 0 1 2\n");
    EXPECT_EQ(corners_of(scene), (std::vector{square[1], square[2], square[0], square[0], square[2],
                                              square[5], square[0], square[1], square[2]}));
}

TEST(Ply, ColoursFacesAndPoints) {
    const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    const std::string two_faces =
        replaced(replaced(square_ply, "face 1", "face 2"), "end_header", rgb + "end_header");
    EXPECT_THAT(
        hues(draw(load_text("a.ply", replaced(two_faces, "4 0 1 2 3", "3 0 1 2 255 0 0\n3 0 2 3 0 0 255")))),
        testing::MatchesRegex("b..r"));

    const Scene cloud = load_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 2\n" + xyz + rgb +
                                               "end_header\n-.5 .5 0 10 200 90\n.5 -.5 0 255 0 0\n");
    EXPECT_EQ(quarters(draw(cloud, head_on, {.point_size = 200})),
              (std::array{Rgba{10, 200, 90, 255}, backdrop, backdrop, red}));
}

TEST(Ply, TakesATextureByVertexOrByCorner) {
    const TempFolder folder;
    write_image(folder / "my map.png", four_colors()->view());
    const std::string textured =
        replaced(square_ply, "element vertex", "comment TextureFile my map.png\nelement vertex");
    const std::string by_corner =
        replaced(replaced(textured, "end_header", "property list uchar float texcoord\nend_header"), "2 3\n",
                 "2 3 8 0 0 1 0 1 1 0 1\n");
    const std::string by_vertex =
        replaced(replaced(textured, "z\n", "z\nproperty float s\nproperty float t\n"), square_rows,
                 "-1 -1 0 0 0\n1 -1 0 1 0\n1 1 0 1 1\n-1 1 0 0 1\n");
    for (const std::string& text : {by_corner, by_vertex})
        EXPECT_EQ(hues(draw(load(folder.write("a.ply", text)))), "rgb-");
}

TEST(Off, TakesColoursAndAHeaderThatRunsIntoItsCounts) {
    EXPECT_EQ(corners_of(load_text("a.off", replaced(square_off, "OFF\n", "OFF"))), square);
    EXPECT_EQ(hues(draw(load_text("a.off", replaced(square_off, "2 3\n", "2 3 0.0 0.0 1.0\n")))), "bbbb");
    EXPECT_EQ(hues(draw(load_text(
                  "a.off", "COFF\n4 1 0\n" + replaced(square_rows, "\n", " 255 0 0 255\n") + "4 0 1 2 3\n"))),
              "rrrr");
}

TEST(ThreeMf, PlacesComponentsFromOtherPartsWithTheirColours) {
    const TempFolder folder;
    write_image(folder / "map.png", four_colors()->view());
    const auto object = [](int id, const std::string& of_object, const std::string& of_triangle) {
        return fmt::format(
            R"(<object id="{}" {}><mesh><vertices><vertex x="-1" y="-1" z="0"/><vertex x="0.5" y="-1" z="0"/><vertex x="-1" y="0.5" z="0"/></vertices>)"
            R"(<triangles><triangle v1="0" v2="1" v3="2" {}/></triangles></mesh></object>)",
            id, of_object, of_triangle);
    };
    std::map<std::string, std::string> parts{
        {"_rels/.rels",
         R"(<Relationships><Relationship Target="/3D/main.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)"},
        {"3D/map.png", read_file(folder / "map.png")},
        {"3D/main.model",
         R"(<model xmlns:q="http://schemas.microsoft.com/3dmanufacturing/production/2015/06" requiredextensions="q"><resources><object id="1"><components>
            <component q:path="/3D/parts.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 0 1 0"/><component q:path="/3D/parts.model" objectid="2"/>
            <component q:path="/3D/parts.model" objectid="3" transform="1 0 0 0 1 0 0 0 1 1 0 1"/></components></object></resources>
            <build><item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 -2"/></build></model>)"},
        {"3D/parts.model",
         R"(<model><resources><basematerials id="7"><base displaycolor="#00FF00"/><base displaycolor="#FF0000FF"/></basematerials>
            <m:colorgroup id="8"><m:color color="#0000FF"/></m:colorgroup><m:texture2d id="9" path="/3D/map.png"/>
            <m:texture2dgroup id="10" texid="9"><m:tex2coord u="0.75" v="0.75"/></m:texture2dgroup>)" +
             object(1, R"(pid="7" pindex="1")", "") + object(2, "", R"(pid="8" p1="0")") +
             object(3, "", R"(pid="10" p1="0")") + "</resources></model>"}};
    const Scene scene = load_text("a.3mf", zipped(parts));
    EXPECT_EQ(hues(draw(scene)), "r-bg");
    EXPECT_EQ(scene.up, (Point{0, 0, 1}));

    parts["3D/main.model"] = replaced(parts["3D/main.model"], "production", "beamlattice");
    EXPECT_THAT([&] { load_text("a.3mf", zipped(parts)); },
                fails_with(ErrorCode::unsupported, "beamlattice"));
}

}  // namespace
}  // namespace mural::test
