#include "command.hpp"

#include <csignal>

namespace mural::test {
namespace {

using testing::ElementsAre;
using Video = Command;

TEST_F(Video, HoldsEveryFrameInItsColoursWhateverItsName) {
    const Words turn{"wedge.obj", "--turntable", "6", "--frame-rate", "10", "--background-color", "#2060c0"};
    must_render(turn + Words{"-o", "frame{frame}.png"});
    for (const std::string name : {"-i a;b $(c) %d.mp4", "concat:x|y.webm", "a.GIF"}) {
        must_render(turn + Words{"--output=" + name});
        const std::string file = "file:" + (folder / name).string();
        EXPECT_EQ(output_of({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                             "stream=width,height,r_frame_rate,nb_read_frames", "-of", "csv=p=0", file}),
                  "96,64,10/1,6\n");
        output_of({"ffmpeg", "-v", "error", "-y", "-i", file, "-vf", "select=eq(n\\,4)", "-frames:v", "1",
                   "-pix_fmt", "rgb24", folder / "decoded.png"});
        const Image decoded = read_png(folder / "decoded.png");
        EXPECT_THAT(pixel_at(decoded.view(), 1, 1),
                    testing::Pointwise(testing::DoubleNear(3), Rgba{0x20, 0x60, 0xC0, 255}))
            << name;
        EXPECT_LT(share_differing(decoded.view(), read_png(folder / "frame4.png").view(), 60), 0.02) << name;
    }
}

TEST_F(Video, OfOddSizeIsMadeEvenForPlayers) {
    must_render({"wedge.obj", "--turntable", "2", "--size", "95x63", "-o", "a.mp4"});
    EXPECT_EQ(output_of({"ffprobe", "-v", "error", "-show_entries", "stream=width,height", "-of", "csv=p=0",
                         folder / "a.mp4"}),
              "96,64\n");
}

TEST_F(Video, LeavesTheOldFileWhenFfmpegIsMissingFailsOrIsInterrupted) {
    folder.write("old.mp4", "precious");
    const Words turn{"wedge.obj", "-o", "old.mp4", "--turntable"};
    EXPECT_THAT(run(in_folder(Words{"PATH=/nowhere"} + render_words(turn + Words{"2"}))),
                ends_with(1, "needs ffmpeg"));
    EXPECT_THAT(render(turn + Words{"9", "--size", "40000x2"}), ends_with(1, "ffmpeg could not write"))
        << "H.264 has no such width";
    EXPECT_THAT(run(in_folder(Words{"env", "--ignore-signal=CHLD"} +
                              render_words(turn + Words{"1", "--size", "40000x2"}))),
                ends_with(1, "ffmpeg could not write"));
    EXPECT_THAT(render(turn + Words{"2", "--no-background"}), ends_with(1, "no transparency"));
    EXPECT_EQ(interrupt(turn + Words{"100000"}).status, 128 + SIGINT);
    EXPECT_EQ(read_file(folder / "old.mp4"), "precious");
    EXPECT_THAT(folder.list(), ElementsAre("old.mp4", "wedge.obj"));
}

}  // namespace
}  // namespace mural::test
