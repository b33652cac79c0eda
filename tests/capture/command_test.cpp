// Triggers, files and the exit status.

#include "capture.hpp"
#include "view/desktop.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace mural::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(Capture, ThePreviewIsTheWindowsOwnFrame) {
    if (!draw_real(subject("frames=2"), 1)) return;
    ASSERT_THAT(capture("--frame 2 --preview preview.png", subject("")), ends_with(0));
    EXPECT_EQ(share_differing(read_png(folder / "preview.png").view(), read_png(folder / "real.png").view()),
              0);
}

TEST_F(Capture, SupersamplingShrinksALargerShot) {
    ASSERT_THAT(capture("--frame 2 --scale 6 -o large.png", subject("")), ends_with(0));
    ASSERT_THAT(capture("--frame 2 --scale 2 --supersample 3", subject("")), ends_with(0, "322 x 240"));
    const Image large = read_png(folder / "large.png");
    MemorySink expected(window_size * 2);
    const std::unique_ptr<ImageSink> shrinker = shrink_into(expected, large.size());
    shrinker->write(large.view());
    shrinker->finish();
    EXPECT_EQ(share_differing(read_png(folder / "shot.png").view(), expected.image().view(), 1), 0);
}

TEST_F(Capture, APictureOfSeveralBandsIsWhole) {
    // 21 million pixels: more than one read of the twins, and more bands than the channel holds at once.
    if (!draw_real(subject("frames=1"), 25)) return;
    ASSERT_THAT(capture("--frame 1 --scale 35 -o shot.raw", subject("frames=1")), ends_with(0));
    const std::string bytes = read_file(folder / "shot.raw");
    const Size size = window_size * 35;
    ASSERT_EQ(bytes.size(), 3 * size.area());
    const auto shot =
        ImageView::packed(reinterpret_cast<const std::uint8_t*>(bytes.data()), size, {Channels::rgb});
    const Image real = read_png(folder / "real.png");
    // Every seventh pixel of the one has the same centre as every fifth of the other.
    int differing = 0;
    const Size common = window_size * 5;
    for (int y = 0; y < common.height; ++y) {
        for (int x = 0; x < common.width; ++x)
            differing +=
                pixel_at(shot, 7 * x + 3, 7 * y + 3) != pixel_at(real.view(), 5 * x + 2, 5 * y + 2) ? 1 : 0;
    }
    EXPECT_LT(differing, common.area() / 1000);
}

TEST_F(Capture, WritesEveryFormat) {
    ASSERT_THAT(capture("--frame 1 --scale 2", subject("frames=1")), ends_with(0));
    const Image png = read_png(folder / "shot.png");
    for (const std::string name : {"a.tif", "a.jpg", "a.bmp", "a.exr", "a.dzi"}) {
        ASSERT_THAT(capture("--frame 1 --scale 2 --exit -o " + name, subject("frames=1")),
                    ends_with(0, "322 x 240"));
        EXPECT_GT(fs::file_size(folder / name), 0);
    }
    EXPECT_EQ(share_differing(read_with_vips(folder / "a.tif").view(), png.view()), 0);
    const Image light = read_with_vips(folder / "a.exr");
    ImageView linear = light.view();
    linear.format.space = ColorSpace::linear;
    EXPECT_EQ(share_differing(Image(linear, png.format()).view(), png.view(), 1), 0);
}

TEST_F(Capture, KeepsTheProgramsWordsOutOfAPictureOnStandardOutput) {
    const Outcome outcome = capture("--frame 1 -o -", subject("frames=1"));
    EXPECT_THAT(outcome, ends_with(0, "all its frames"));
    EXPECT_EQ(read_png(folder.write("out.png", outcome.out)).size(), window_size * 4);
}

TEST_F(Capture, NeverReplacesAnEarlierShot) {
    folder.write("shot.png", "earlier");
    folder.write("small-2.png", "earlier");
    EXPECT_THAT(capture("--frame 1 --preview small.png", subject("")), ends_with(0, "wrote shot-3.png"));
    EXPECT_THAT(folder.list(), ElementsAre("shot-3.png", "shot.png", "small-2.png", "small-3.png"));
    EXPECT_EQ(read_file(folder / "shot.png"), "earlier");
}

TEST_F(Capture, ExitEndsAProgramAfterItsTimer) {
    const Outcome outcome = capture("--after 0.2 --exit", subject("frames=0"));
    EXPECT_THAT(outcome, ends_with(0, "wrote shot.png"));
    EXPECT_EQ(read_png(folder / "shot.png").size(), window_size * 4);
}

TEST_F(Capture, EachEnterInTheTerminalTakesAShot) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_EQ(unlockpt(terminal), 0);
    const Words in_terminal{"sh", "-c", R"(exec setsid --ctty "$@" <"$0")", ptsname(terminal)};
    const Process process(in_folder(in_terminal + capturing("--scale 2", subject("frames=0"))));
    for (const char* name : {"shot.png", "shot-2.png"}) {
        EXPECT_EQ(write(terminal, "\n", 1), 1);
        EXPECT_TRUE(eventually([&] { return fs::exists(folder / name); })) << name;
    }
    EXPECT_EQ(write(terminal, "\x03", 1), 1);
    EXPECT_THAT(process.wait(), ends_with(128 + SIGINT));
    close(terminal);
    EXPECT_GT(share_differing(read_png(folder / "shot.png").view(), read_png(folder / "shot-2.png").view()),
              0);
}

TEST_F(Capture, LeavesPipedInputToTheProgram) {
    const Outcome outcome = run(in_folder(capturing("", {"sh", "-c", "sleep 0.1; cat"})), "\nwords\n");
    EXPECT_EQ(outcome.out, "\nwords\n");
    EXPECT_EQ(outcome.status, 0);
}

TEST_F(Capture, FollowsALaunchScript) {
    if (!draw_real(subject("frames=2"))) return;
    for (const char* script : {R"(cd /; "$0"; true)", R"((sleep 0.2; exec "$0") &)"}) {
        for (const char* name : {"shot.png", "preview.png"}) fs::remove(folder / name);
        ASSERT_THAT(capture("--frame 2 --preview preview.png", Words{"sh", "-c", script} + subject("")),
                    ends_with(0));
        expect_full_detail();
    }
}

TEST_F(Capture, FindsItsLibraryInAFolderWithSpaces) {
    const fs::path prefix = folder / "my programs: new";
    const fs::path build = fs::path(built("mural")).parent_path().parent_path();
    for (const fs::path file : {built("mural"), capture_library()}) {
        const fs::path copy = prefix / file.lexically_relative(build);
        fs::create_directories(copy.parent_path());
        fs::copy_file(file, copy);
    }
    Words words = capturing("--frame 1", subject(""));
    words[0] = prefix / "bin/mural";
    EXPECT_THAT(run(in_folder(words)), ends_with(0, "wrote shot.png"));
}

TEST_F(Capture, EndsWithTheProgramsStatus) {
    EXPECT_THAT(capture("--frame 1", subject("status=7")), ends_with(7, "wrote shot.png"));
    EXPECT_THAT(capture("", subject("status=9")), ends_with(9));
    EXPECT_THAT(capture("", {"sh", "-c", "kill -PIPE $$"}), ends_with(128 + SIGPIPE));
}

TEST_F(Capture, PassesOnARequestToEnd) {
    const Process process(in_folder(capturing("--frame 1", subject("frames=0"))));
    EXPECT_TRUE(eventually([&] { return fs::exists(folder / "shot.png"); }));
    kill(process.id(), SIGTERM);
    EXPECT_THAT(process.wait(), ends_with(128 + SIGTERM));
}

TEST_F(Capture, FailsWhenTheFileCannotBeWritten) {
    const Outcome outcome = capture("--frame 1 --format png -o /dev/full", subject(""));
    EXPECT_THAT(outcome, ends_with(1, "No space left"));
    EXPECT_THAT(outcome.out, HasSubstr("all its frames"));
}

TEST_F(Capture, FindsMistakesBeforeTheProgramStarts) {
    const std::vector<std::tuple<std::string, int, std::string>> mistakes{
        {"-o shot.xyz", 1, "unknown extension"},
        {"-o missing/shot.png", 1, "does not exist"},
        {"--preview shot.png", 2, "both be written"},
        {"--key hyper+s", 2, "'hyper' is not"},
        {"--key nonsense", 2, "is not a key"},
        {"--scale 0", 2, "--scale"},
        {"--scale 100 --supersample 2", 2, "more than 128"},
        {"--frame 1 --after 1", 2, "excludes"}};
    for (const auto& [flags, status, words] : mistakes) {
        const Outcome outcome = capture(flags, {"echo", "started"});
        EXPECT_THAT(outcome, ends_with(status, words));
        EXPECT_THAT(outcome.out, Not(HasSubstr("started")));
    }
    EXPECT_THAT(capture("", {}), ends_with(2, "PROGRAM"));
    EXPECT_THAT(capture("", {"no-such-program"}), ends_with(1, "cannot start 'no-such-program'"));
}

TEST_F(Capture, GivesTheProgramItsArgumentsAsTheyAre) {
    EXPECT_EQ(capture("", {"printf", "%s|", "--scale", "[a,b]", "", "--", "view", "-o"}).out,
              "--scale|[a,b]||--|view|-o|");
}

}  // namespace
}  // namespace mural::test
