// The program must not be able to tell that it is being captured, and every refusal must leave it running.

#include "capture.hpp"

#include <iterator>
#include <sstream>

namespace mural::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* last_words = "the subject has drawn all its frames";

class Afterwards : public Capture, public testing::WithParamInterface<std::string> {};

TEST_P(Afterwards, PixelsStateAndResultsAreTheSame) {
    const Words program = subject("report=1 scene=" + GetParam());
    const std::string alone = output_of(in_folder(program));
    ASSERT_THAT(alone, HasSubstr(last_words));
    // With little memory, display lists are recorded, which shows in GL_LIST_INDEX until that frame ends.
    const bool is_recorded = GetParam().ends_with("recorded");
    const Outcome captured =
        capture("--frame 2 --scale 3 --memory-limit " + std::string(is_recorded ? "2" : "100"), program);
    ASSERT_THAT(captured, ends_with(0, "wrote shot.png"));

    std::istringstream expected(alone);
    std::istringstream found(captured.out);
    for (std::string wanted, line; std::getline(expected, wanted);) {
        std::getline(found, line);
        ASSERT_EQ(line, wanted);
    }
}

INSTANTIATE_TEST_SUITE_P(, Afterwards,
                         testing::Values("lists", "lists recorded", "lists only=1 report=3 recorded",
                                         "immediate", "bitmaps", "picking", "mipmaps", "mipmaps profile=core",
                                         "frag_coord profile=es", "side_effects", "screen_in_scene",
                                         "upside_down", "direct_state_access", "copied_to_texture"));

class Refusal : public Capture {
protected:
    void expect_refusal(const Outcome& outcome, const std::string& reason) const {
        EXPECT_THAT(outcome, ends_with(1, reason));
        EXPECT_THAT(outcome.out, HasSubstr(last_words));
        EXPECT_THAT(folder.list(), IsEmpty());
    }
};

TEST_F(Refusal, NamesTheLargestScaleThatFits) {
    const Words program = subject("scene=post_process");
    const Outcome outcome = capture("--frame 2 --scale 100 --memory-limit 20", program);
    expect_refusal(outcome, "the largest scale that fits is ");
    const int largest = std::stoi(outcome.err.substr(outcome.err.rfind(' ')));
    EXPECT_THAT(capture("--frame 2 --memory-limit 20 --scale " + std::to_string(largest + 1), program),
                ends_with(1));
    EXPECT_THAT(capture("--frame 2 --memory-limit 20 --scale " + std::to_string(largest), program),
                ends_with(0));
}

TEST_F(Refusal, KnowsTheMachinesMemory) {
    // More than 600 GB.
    expect_refusal(capture("--frame 1 --scale 128", subject("zoom=16 frames=1")),
                   "the largest scale that fits is ");
}

TEST_F(Refusal, ADriverThatIgnoresFractions) {
    const Words driver{"LD_PRELOAD=" + built("capture_overlay.so"), "WHOLE_VIEWPORTS=1"};
    expect_refusal(run(in_folder(driver + capturing("--frame 2", subject("")))),
                   "ignores fractional viewports");
}

TEST_F(Refusal, AFrameFromComputeShaders) {
    expect_refusal(capture("--frame 2", subject("scene=compute")), "made by compute shaders");
}

TEST_F(Refusal, AFrameFromTheAccumulationBuffer) {
    expect_refusal(capture("--frame 2", subject("scene=accumulation")), "accumulation buffer");
}

TEST_F(Refusal, AFrameThatNeverComes) {
    expect_refusal(capture("--frame 9", subject("frames=3")), "ended too soon, after 3 frames");
}

TEST_F(Capture, GivesUpOnFramesThatAreAllCached) {
    EXPECT_THAT(capture("--frame 2 --timeout 0.3 --exit", subject("scene=cached period=1000000 frames=0")),
                ends_with(1, "cannot be drawn again"));
}

TEST_F(Capture, SaysThatAProgramHasNoOpenGl) {
    EXPECT_THAT(capture("--frame 1", {"true"}), ends_with(1, "no OpenGL frame: it may draw with Vulkan"));
    EXPECT_THAT(capture("--frame 1", {built("capture_static")}), ends_with(1, "static, setuid"));
    for (const std::string trigger : {"--frame 1", "--after 0"})
        EXPECT_THAT(capture(trigger + " --timeout 0.2 --exit", {"sleep", "100"}),
                    ends_with(1, "no OpenGL frame"));
}

TEST_F(Capture, ChainsToAnotherPreloadedLibrary) {
    if (!draw_real(subject("frames=2"))) return;
    const Words overlay{"LD_PRELOAD=" + built("capture_overlay.so")};
    const Outcome outcome =
        run(in_folder(overlay + capturing("--frame 2 --preview preview.png", subject("scene=looked_up"))));
    ASSERT_THAT(outcome, ends_with(0));
    EXPECT_THAT(outcome.out, testing::StartsWith("overlay\noverlay\noverlay\nthe subject"));
    expect_full_detail();
}

TEST_F(Capture, ItsLibraryDoesNothingWithoutTheCommand) {
    const Outcome outcome =
        run(in_folder(Words{"LD_PRELOAD=" + capture_library()} + subject("scene=looked_up by=dlsym")));
    EXPECT_THAT(outcome, ends_with(0));
    EXPECT_THAT(outcome.out, HasSubstr(last_words));
}

TEST(CaptureLibrary, ExportsOnlyItsHooks) {
    std::istringstream symbols(
        output_of({"nm", "--dynamic", "--defined-only", "--just-symbols", capture_library()}));
    const Words names{std::istream_iterator<std::string>(symbols), {}};
    EXPECT_THAT(names, testing::IsSupersetOf(
                           {"dlsym", "glXSwapBuffers", "eglSwapBuffers", "glDrawArraysInstancedARB"}));
    EXPECT_THAT(names, testing::Each(testing::MatchesRegex("dlsym|e?gl[A-Z][A-Za-z0-9]*")));
}

TEST(CaptureLibrary, LoadsOnlyTheCLibrary) {
    std::istringstream lines(output_of({"ldd", capture_library()}));
    for (std::string line; std::getline(lines, line);)
        EXPECT_THAT(line, testing::ContainsRegex("linux-vdso|ld-linux|lib(c|m|dl|pthread)\\.so"));
}

}  // namespace
}  // namespace mural::test
