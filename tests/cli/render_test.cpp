#include "command.hpp"

#include <csignal>
#include <sstream>

namespace mural::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Command, DrawsTheBuiltInSceneQuietlyWithNoDisplay) {
    const Outcome outcome = render({"-o", "scene.png", "--resolution", "301,203"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out + outcome.err, "");
    const Image image = read_png(folder / "scene.png");
    EXPECT_EQ(image.size(), (Size{301, 203}));
    EXPECT_GT(pixel_at(image.view(), 150, 100)[2], 130) << "the white teapot is in the middle";
}

TEST_F(Command, WritesOnePictureInEveryFormat) {
    const Image expected = picture({});
    for (const Words& flags : std::vector<Words>{{"a.TIF"},
                                                 {"p.tif", "--pyramid"},
                                                 {"a.bmp"},
                                                 {"s.png", "--compression", "small"},
                                                 {"t.png", "--tile", "17x13"}}) {
        must_render(Words{"wedge.obj", "-o"} + flags);
        EXPECT_LT(share_differing(read_with_vips(folder / flags[0]).view(), expected.view(), 1), 0.001)
            << flags[0];
    }
    must_render(
        {"wedge.obj", "-o", "a.jpg", "--quality", "98", "--preview", "small.png", "--preview-size", "48"});
    EXPECT_LT(share_differing(read_with_vips(folder / "a.jpg").view(), expected.view(), 12), 0.01);
    EXPECT_EQ(read_png(folder / "small.png").size(), (Size{48, 32}));
    must_render({"wedge.obj", "-o", "a.dzi"});
    EXPECT_EQ(share_differing(read_png(folder / "a_files/7/0_0.png").view(), expected.view()), 0);
    EXPECT_EQ(picture({"--bit-depth", "16"}).format().sample, Sample::u16);
    must_render({"wedge.obj", "-o", "a.exr", "--background-color", "0.5,0.5,0.5"});
    EXPECT_NEAR(*reinterpret_cast<const float*>(read_with_vips(folder / "a.exr").view().data), 0.214, 0.001);
}

TEST_F(Command, WritesPngOrRawPixelsToStandardOutput) {
    const Image expected = picture({});
    EXPECT_EQ(render({"wedge.obj", "-o", "-"}).out, read_file(folder / "picture.png"));
    EXPECT_EQ(render({"wedge.obj", "-o", "-", "--format", "raw"}).out,
              std::string(reinterpret_cast<const char*>(expected.view().data), std::size_t{96} * 64 * 3));
}

TEST_F(Command, SuggestsWhatAMistypedWordMayBe) {
    EXPECT_THAT(render({"--sise=4x4"}), ends_with(2, "Did you mean '--size'?"));
    EXPECT_THAT(render({"--azimuth", "3"}), ends_with(2, "Did you mean '--camera-azimuth-angle'?"));
    EXPECT_THAT(render({"--compression", "Smal"}), ends_with(2, "Did you mean 'small'?"));
    EXPECT_THAT(render({"--color", "rde"}), ends_with(2, "Did you mean 'red'?"));
    EXPECT_THAT(run({built("mural"), "rendr"}), ends_with(2, "Did you mean 'render'?"));
    EXPECT_THAT(render({"--xylophone"}).err, testing::Not(HasSubstr("Did you mean")));
}

TEST_F(Command, CompletesItsOwnFlagsInBash) {
    const std::string script = output_of({built("mural"), "manual", "--format", "bash"});
    const auto complete = [&](const std::string& before, const std::string& typed) {
        return output_of(
            {"bash", "-c",
             script + R"(COMP_WORDS=(mural render) COMP_CWORD=3; _mural "$@"; echo "${COMPREPLY[@]}")",
             "bash", "mural", typed, before});
    };
    EXPECT_EQ(complete("a.obj", "--hdri"), "--hdri-file --hdri-skybox\n");
    EXPECT_EQ(complete("--compression", ""), "fast small\n");
    EXPECT_EQ(complete("-o", ""), "\n") << "which leaves it to file names";
}

TEST_F(Command, SizesAndTagsASheetOfPaper) {
    EXPECT_EQ(picture({"--paper", "A4", "--landscape", "--dpi", "20"}).size(), (Size{234, 165}));
    EXPECT_THAT(output_of({"pngcheck", "-v", folder / "picture.png"}), HasSubstr("(20 dpi)"));
}

TEST_F(Command, SavesARegionOfThePicture) {
    const Image whole = picture({});
    EXPECT_EQ(
        share_differing(picture({"--region", "30,20,40,25"}).view(), whole.view().part({30, 20, 40, 25}), 2),
        0);
}

TEST_F(Command, TakesColoursInEveryForm) {
    for (const char* color : {"#369", "#336699", "0.2, 0.4, 0.6"})
        EXPECT_EQ(pixel_at(picture({"--background-color", color}).view(), 0, 0), (Rgba{51, 102, 153, 255}));
    const Image cut_out = picture({"--no-background", "--color", "Blue"});
    EXPECT_EQ(pixel_at(cut_out.view(), 0, 0)[3], 0);
    EXPECT_THAT(pixel_at(cut_out.view(), 40, 40),
                ElementsAre(testing::Lt(90), testing::Lt(90), testing::Gt(150), 255));
}

TEST_F(Command, WritesDepthNormalsAndIdsFromTheSameView) {
    must_render({"wedge.obj", "-o", "a.png", "--depth", "d.tif", "--normals", "n.tif", "--ids", "i.png",
                 "--camera-position", "0.5,0.25,-4", "--camera-focal-point", "0.5,0.25,0"});
    EXPECT_NEAR(*reinterpret_cast<const float*>(read_with_vips(folder / "d.tif").view().pixel(48, 32)), 4,
                1e-3);
    EXPECT_NEAR(reinterpret_cast<const float*>(read_with_vips(folder / "n.tif").view().pixel(48, 32))[2], -1,
                1e-3);
    const Image ids = read_png(folder / "i.png");
    EXPECT_EQ(*ids.view().pixel(48, 32), 1);
    EXPECT_EQ(*ids.view().pixel(0, 0), 0);
}

TEST_F(Command, PrintsACameraThatRepeatsThePicture) {
    const Image usual = picture({});
    for (const Words& view : std::vector<Words>{{"--up", "-Z"},
                                                {"--camera-orthographic", "--camera-elevation-angle", "-90"},
                                                {"--camera-view-angle=70"}}) {
        std::istringstream printed(render(Words{"wedge.obj", "--print-camera"} + view).out);
        const Image repeated = picture({std::istream_iterator<std::string>(printed), {}});
        EXPECT_EQ(share_differing(repeated.view(), picture(view).view()), 0) << view[0];
        EXPECT_GT(share_differing(repeated.view(), usual.view(), 5), 0.02) << view[0];
    }
}

TEST_F(Command, ComparesWithAReferenceAndShowsWhatDiffers) {
    must_render({"wedge.obj", "-o", "good.png"});
    EXPECT_THAT(render({"wedge.obj", "-o", "new.png", "--reference", "good.png"}), ends_with(0));
    EXPECT_THAT(folder.list(), ElementsAre("good.png", "new.png", "wedge.obj"));

    const Words changed{"wedge.obj", "-o", "new.png", "--reference", "good.png", "--color", "red"};
    EXPECT_THAT(render(changed), ends_with(1, "new.diff.png"));
    const Image difference = read_png(folder / "new.diff.png");
    EXPECT_EQ(pixel_at(difference.view(), 40, 40)[0], 255);
    EXPECT_LT(pixel_at(difference.view(), 0, 0)[0], 20);
    EXPECT_THAT(render(changed + Words{"--reference-threshold", "0.9"}), ends_with(0));
    EXPECT_THAT(render({"wedge.obj", "-o", "new.png", "--reference", "good.png", "--size", "9x9"}),
                ends_with(1, "96 x 64"));
    EXPECT_THAT(render({"wedge.obj", "-o", "good.png", "--reference", "./good.png"}),
                ends_with(2, "written over"));
}

TEST_F(Command, NamesTheCauseOfAFailureAndLeavesTheOldFile) {
    folder.write("old.png", "precious");
    const std::vector<std::tuple<Words, int, std::string>> cases{
        {{"gone.obj"}, 1, "gone.obj"},
        {{"--size", "0x10"}, 2, "0 x 10"},
        {{"--size", "9000000x9000000"}, 2, "9000000"},
        {{"--size", "99999999999x1"}, 2, "too large"},
        {{"--size", "big"}, 2, "1920x1080"},
        {{"--sizes", "1x1"}, 2, "--sizes"},
        {{"--paper", "A99"}, 2, "A99"},
        {{"--region", "90,0,10,10"}, 2, "not inside"},
        {{"--color", "255,0,0"}, 2, "from 0 to 1"},
        {{"--camera-position", "1,2"}, 2, "three numbers"},
        {{"wedge.obj", "--camera-index", "2"}, 1, "no camera 2"},
        {{"-o", "old.xyz"}, 2, ".xyz"},
        {{"-o", "no/folder/a.png"}, 1, "no/folder"},
        {{"wedge.obj", "--depth", "no/folder/d.tif"}, 1, "no/folder"},
        {{"wedge.obj", "-o", "a.jpg", "--size", "70000x10"}, 1, "use .png"},
        {{"--hdri-file", "gone.hdr"}, 1, "gone.hdr"},
        {{"--device", "no such card"}, 1, "no such card"},
        {{"--rendering-backend", "glx"}, 1, "DISPLAY"},
        {{"--turntable", "4"}, 2, "{frame"}};
    for (const auto& [flags, status, words] : cases)
        EXPECT_THAT(render(Words{"-o", "old.png"} + flags), ends_with(status, words));
    EXPECT_THAT(
        run(in_folder(Words{"__EGL_VENDOR_LIBRARY_FILENAMES=none"} + render_words({"-o", "old.png"}))),
        ends_with(1, "EGL"));
    EXPECT_THAT(
        run(in_folder(Words{"prlimit", "--fsize=2000000"} +
                      render_words({"-o", "old.png", "--format=bmp", "--size=1000x1000", "wedge.obj"}))),
        ends_with(1, "old.png"));
    EXPECT_EQ(read_file(folder / "old.png"), "precious");
    EXPECT_THAT(folder.list(), ElementsAre("old.png", "wedge.obj"));
}

TEST_F(Command, LeavesNothingBehindAfterCtrlC) {
    must_render({"wedge.obj", "-o", "old.dzi"});
    folder.write("old.png", "precious");
    const Words before = folder.list();
    for (const char* name : {"old.png", "old.dzi"}) {
        EXPECT_THAT(interrupt({"wedge.obj", "-o", name, "--size", "20000x20000", "--msaa", "0",
                               "--camera-position", "1,1,1"}),
                    ends_with(128 + SIGINT, "interrupted"));
    }
    EXPECT_EQ(folder.list(), before);
    EXPECT_EQ(read_file(folder / "old.png"), "precious");
}

TEST_F(Command, LoadsNoLibraryFromTheModelsFolder) {
    for (const char* name : {"libz.so.1", "libEGL.so.1"}) folder.write(name, "no library");
    EXPECT_THAT(render({"wedge.obj", "-o", "a.png"}), ends_with(0, ""));
}

TEST_F(Command, ShowsProgressOnATerminal) {
    const std::string line = built("mural") + " render wedge.obj -o a.png --size 12000x12000";
    EXPECT_THAT(output_of(in_folder({"script", "--quiet", "--return", "--command", line, "/dev/null"})),
                testing::ContainsRegex("[0-9]%  [0-9]+:[0-9][0-9] left.*drew 1 picture"));
}

TEST_F(Command, InfoTellsWhatWorksAndWhyTheRestDoesNot) {
    EXPECT_THAT(output_of(in_folder({built("mural"), "info"})),
                testing::ContainsRegex("renderer +[A-Za-z].*DISPLAY is not set"));
    EXPECT_THAT(output_of(in_folder({built("mural"), "info", "--json"})),
                testing::ContainsRegex("\"texture_size\": [1-9].*\"EGL\": .[ \n]+\"available\": true"));
    const Outcome without = run(in_folder({"__EGL_VENDOR_LIBRARY_FILENAMES=none", built("mural"), "info"}));
    EXPECT_EQ(without.status, 1);
    EXPECT_THAT(without.out, HasSubstr("problem"));
}

}  // namespace
}  // namespace mural::test
