#include "command.hpp"

namespace mural::test {
namespace {

using testing::ElementsAre;

/// A point that goes from x = 0 to x = 1 in one second, in the first animation, and stays put in the second.
constexpr std::string_view moving_point = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
    "buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAA", "byteLength": 24}], "bufferViews": [{"buffer": 0, "byteLength": 24}],
    "accessors": [{"count": 1, "type": "VEC3", "componentType": 5126}, {"bufferView": 0, "byteOffset": 8, "count": 2, "type": "SCALAR", "componentType": 5126},
                  {"bufferView": 0, "count": 2, "type": "VEC3", "componentType": 5126}, {"count": 2, "type": "VEC3", "componentType": 5126}],
    "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
                   {"samplers": [{"input": 1, "output": 3}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})";

class Batch : public Command {
protected:
    /// Models that all look different.
    [[nodiscard]] Words add_models(int count) const {
        Words names;
        for (int i = 0; i < count; ++i) {
            names.push_back("m" + std::to_string(i) + ".obj");
            folder.write(names.back(), std::string(wedge) + "v 1 1 " + std::to_string(i) + "\nf 2 3 5\n");
        }
        return names;
    }

    [[nodiscard]] std::map<std::string, std::string> files_in(const std::string& name) const {
        std::map<std::string, std::string> files;
        for (const auto& entry : std::filesystem::directory_iterator(folder / name))
            files[entry.path().filename()] = read_file(entry);
        return files;
    }

    [[nodiscard]] Words names_in(const std::string& name) const {
        Words names;
        for (const auto& [file, content] : files_in(name)) names.push_back(file);
        return names;
    }
};

TEST_F(Batch, GoesOnAfterAFileThatCrashesItsReader) {
    // Assimp follows a node that holds itself until the stack or the memory ends.
    folder.write(
        "loop.dae",
        R"(<COLLADA version="1.4.1"><library_nodes><node id="n"><instance_node url="#n"/></node></library_nodes>
        <library_visual_scenes><visual_scene id="s"><node><instance_node url="#n"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    EXPECT_THAT(render({"loop.dae", "wedge.obj", "/usr/share/assimp/models/Collada/duck.dae", "-o",
                        "out/{model}.png"}),
                ends_with(1, "cannot load 'loop.dae'"));
    EXPECT_THAT(names_in("out"), ElementsAre("duck.png", "wedge.png"));
}

TEST_F(Batch, DrawsEachModelAsASingleRunWouldAndGoesOnAfterABadOne) {
    const Words models = add_models(2);
    folder.write("bad.stl", "solid cut\nfacet");
    EXPECT_THAT(render({models[0], "bad.stl", models[1], "-o", "all/{model}.png"}),
                testing::AllOf(ends_with(1, "bad.stl"), ends_with(1, "1 of 3")));
    for (const std::string& model : models) must_render({model, "-o", "single/{model}.png"});
    EXPECT_EQ(files_in("all"), files_in("single"));
    EXPECT_NE(files_in("all")["m0.png"], files_in("all")["m1.png"]);
}

TEST_F(Batch, TakesAListOnStandardInputWhoseNamesStayText) {
    folder.write("in/{frame} $(x) ü.obj", wedge);
    EXPECT_THAT(
        render({"-", "-o", "out/{model.ext}.png"}, "\xEF\xBB\xBFwedge.obj\r\n\r\nin/{frame} $(x) ü.obj"),
        ends_with(0));
    EXPECT_THAT(names_in("out"), ElementsAre("wedge.obj.png", "{frame} $(x) ü.obj.png"));
    EXPECT_THAT(render({"-", "-o", "out/{model}.png"}, "\n"), ends_with(2, "empty"));
}

TEST_F(Batch, RefusesNamesThatCollideBeforeDrawingAny) {
    const Words models = add_models(1);
    folder.write("other/wedge.obj", wedge);
    const Words before = folder.list();
    EXPECT_THAT(render({models[0], "wedge.obj", "other/wedge.obj", "-o", "out/{model}.png"}),
                ends_with(2, "out/wedge.png"));
    EXPECT_THAT(render({models[0], "wedge.obj", "-o", "one.png"}), ends_with(2, "{model}"));
    EXPECT_THAT(render({models[0], "wedge.obj", "-o", "{model}.png", "--depth", "one.tif"}),
                ends_with(2, "one.tif"));
    EXPECT_EQ(folder.list(), before);
}

TEST_F(Batch, ResumesWithoutTouchingWhatIsThere) {
    folder.write("out/m0.png", "kept");
    must_render(add_models(2) + Words{"-o", "out/{model}.png", "--skip-existing"});
    EXPECT_EQ(files_in("out")["m0.png"], "kept");
    EXPECT_EQ(read_png(folder / "out/m1.png").size(), (Size{96, 64}));
}

TEST_F(Batch, HoldsItsMemoryOverTenTimesTheModels) {
    const Words models = add_models(600);
    const Words output{"-o", "out/{model}.png"};
    must_render(Words{models[0]} + output);  // So that neither run below compiles shaders.
    const Outcome few = render(Words(models.begin(), models.begin() + 60) + output);
    const Outcome many = render(models + output);
    ASSERT_THAT(many, ends_with(0));
    EXPECT_LT(many.peak_kilobytes, few.peak_kilobytes * 21 / 20);
}

TEST_F(Batch, TurnsTheModelOnce) {
    must_render({"wedge.obj", "-o", "turn/{frame:3}.png", "--turntable", "4"});
    EXPECT_THAT(names_in("turn"), ElementsAre("000.png", "001.png", "002.png", "003.png"));
    const Words above{"wedge.obj", "--turntable",
                      "2",         "--camera-elevation-angle",
                      "90",        "--camera-focal-point",
                      "1,0.5,0.5", "--no-background",
                      "--msaa",    "0"};
    must_render(above + Words{"-o", "half-{frame}.png"});
    const Image first = read_png(folder / "half-0.png");
    const Image second = read_png(folder / "half-1.png");
    for (int x = 0; x < 96; ++x)
        EXPECT_EQ(pixel_at(first.view(), x, 24)[3], pixel_at(second.view(), 95 - x, 39)[3]) << x;
    EXPECT_GT(share_differing(first.view(), second.view()), 0.2);
}

TEST_F(Batch, PlaysAnAnimationAtItsFrameRate) {
    folder.write("point.gltf", moving_point);
    const Words view{"point.gltf", "--camera-position=0,0,5", "--camera-focal-point=0,0,0",
                     "--point-size=100"};
    must_render(view + Words{"-o", "all/{frame}.png", "--frame-rate", "4"});
    auto frames = files_in("all");
    EXPECT_THAT(names_in("all"), ElementsAre("0.png", "1.png", "2.png", "3.png", "4.png"));
    EXPECT_NE(frames["0.png"], frames["3.png"]);
    EXPECT_EQ(render(view + Words{"-o", "-", "--animation-time", "0.75"}).out, frames["3.png"]);
    EXPECT_EQ(render(view + Words{"-o", "-", "--animation-time", "0.75", "--animation-indices", "1"}).out,
              frames["0.png"]);
    EXPECT_THAT(render(view + Words{"-o", "a.png", "--animation-indices", "0,2"}),
                ends_with(1, "no animation 2"));
    EXPECT_THAT(render({"wedge.obj", "-o", "{frame}.png"}), ends_with(1, "no animation"));
}

TEST_F(Batch, SplitsIntoSharesThatTogetherEqualOneRun) {
    const Words models = add_models(5);
    must_render(models + Words{"-o", "whole/{model}.png"});
    for (const auto& [share, written] : {std::pair{"1/3", 2U}, {"2/3", 3U}, {"3/3", 5U}}) {
        must_render(models + Words{"-o", "shares/{model}.png", "--shard", share});
        EXPECT_EQ(names_in("shares").size(), written);
    }
    EXPECT_EQ(files_in("shares"), files_in("whole"));

    output_of(in_folder(Words{"SLURM_PROCID=1", "SLURM_NTASKS=3", "SLURM_LOCALID=1"} +
                        render_words(models + Words{"-o", "slurm/{model}.png", "--shard", "auto"})));
    EXPECT_THAT(names_in("slurm"), ElementsAre("m1.png", "m4.png"));
}

TEST_F(Batch, SplitsFramesUnderMpirun) {
    const Words work = add_models(2) + Words{"--turntable", "5", "--stats"};
    must_render(work + Words{"-o", "whole/{model}-{frame}.png"});
    const Words launch{"mpirun",
                       "--allow-run-as-root",
                       "--oversubscribe",
                       "--host",
                       "localhost:3",
                       "--mca",
                       "plm",
                       "isolated",
                       "-n",
                       "3"};
    const Outcome outcome = run(
        in_folder(launch + render_words(work + Words{"-o", "ranks/{model}-{frame}.png", "--shard", "auto"})));
    ASSERT_THAT(outcome, ends_with(0));
    EXPECT_EQ(files_in("ranks"), files_in("whole"));
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '{'), 10) << "each picture is drawn once";
}

}  // namespace
}  // namespace mural::test
