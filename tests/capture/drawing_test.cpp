// Each kind of drawing, against a real window several times as large.

#include "capture.hpp"

namespace mural::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Kind {
    std::string name;
    std::string options;
    /// For the small window only.
    std::string multisampling{};
    int scale = 4;
};

std::ostream& operator<<(std::ostream& stream, const Kind& kind) {
    return stream << kind.options;
}

class Drawing : public Capture, public testing::WithParamInterface<Kind> {};

TEST_P(Drawing, MatchesALargeWindow) {
    const Kind& kind = GetParam();
    if (!draw_real(subject(kind.options + " frames=2"), kind.scale)) return;
    const Outcome outcome = capture("--frame 2 --preview preview.png --scale " + std::to_string(kind.scale),
                                    subject(kind.options + " " + kind.multisampling));
    if (outcome.err.contains("no such")) GTEST_SKIP() << outcome.err;
    ASSERT_THAT(outcome, ends_with(0, "wrote shot.png"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("window")));
    expect_full_detail();
}

INSTANTIATE_TEST_SUITE_P(, Drawing,
                         testing::ValuesIn(std::vector<Kind>{
                             {"fixed_function", "scene=arrays"},
                             {"immediate_mode", "scene=immediate"},
                             {"display_lists", "scene=lists"},
                             {"lines_and_points", "scene=lines_and_points", "", 3},
                             {"mipmaps_by_fixed_function", "scene=mipmaps"},
                             {"mipmaps_by_shader", "scene=mipmaps profile=core"},
                             {"mipmaps_in_es", "scene=mipmaps profile=es"},
                             {"shaders", "scene=shaders profile=core"},
                             {"odd_scale", "scene=shaders", "", 11},
                             {"es", "scene=shaders profile=es"},
                             {"frag_coord", "scene=frag_coord profile=core"},
                             {"frag_coord_in_es", "scene=frag_coord profile=es"},
                             {"masks", "scene=masks"},
                             {"instanced", "scene=instanced profile=core"},
                             {"indirect", "scene=indirect profile=core"},
                             {"side_effects", "scene=side_effects profile=core"},
                             {"direct_state_access", "scene=direct_state_access profile=core"},
                             {"post_process", "scene=post_process profile=core"},
                             {"post_process_in_es", "scene=post_process profile=es"},
                             {"upside_down", "scene=upside_down"},
                             {"screen_in_scene", "scene=screen_in_scene"},
                             {"stretched", "scene=stretched"},
                             {"copied_to_texture", "scene=copied_to_texture"},
                             {"depth_first", "scene=depth_first"},
                             {"multisampled_framebuffer", "scene=resolved", "own_samples=4"},
                             {"multisampled_framebuffer_in_es", "scene=resolved profile=es", "own_samples=4"},
                             {"multisampled_pbuffer", "scene=shaders", "samples=4"},
                             {"multisampled_window_in_es", "scene=shaders surface=egl profile=es",
                              "samples=4"},
                             {"multisampled_texture", "scene=read_by_sample profile=core"},
                             {"srgb", "scene=srgb profile=core"},
                             {"second_thread", "scene=shaders thread=1"},
                             {"multisampled_window", "scene=lists surface=glx", "samples=4"},
                             {"glx_window", "scene=masks surface=glx"},
                             {"single_buffer", "scene=immediate surface=glx buffers=1"},
                             {"egl_window", "scene=shaders surface=egl profile=es"},
                             {"found_by_dlsym", "scene=looked_up by=dlsym"},
                             {"found_by_default_dlsym", "scene=looked_up by=default"},
                             {"found_by_egl", "scene=looked_up"},
                             {"found_by_glx", "scene=looked_up surface=glx"},
                             {"found_by_old_name", "scene=looked_up by=old_name"},
                         }),
                         [](const auto& test) { return test.param.name; });

TEST_F(Capture, DrawsAFrameOfDisplayListsInLessMemoryThanItsTwins) {
    // The twins would take 7.6 MB.
    if (!draw_real(subject("scene=lists only=1 frames=2"), 7)) return;
    ASSERT_THAT(
        capture("--frame 2 --scale 7 --memory-limit 1 --preview preview.png", subject("scene=lists only=1")),
        ends_with(0));
    expect_full_detail();
}

TEST_F(Capture, GoesOnWithTwinsWhenAFrameHoldsMoreThanDisplayLists) {
    // The twins take more than half of the limit, so the frame starts as a recording.
    if (!draw_real(subject("scene=lists frames=2"), 7)) return;
    ASSERT_THAT(
        capture("--frame 2 --scale 7 --memory-limit 10 --preview preview.png", subject("scene=lists")),
        ends_with(0));
    expect_full_detail();
}

TEST_F(Capture, ReachesAPlugIn) {
    if (!draw_real(subject("frames=2"))) return;
    ASSERT_THAT(capture("--frame 2 --preview preview.png", subject("", "capture_plugin_host")), ends_with(0));
    expect_full_detail();
}

TEST_F(Capture, SkipsFramesThatOnlyShowACache) {
    if (!draw_real(subject("scene=cached period=4 frames=5"))) return;
    ASSERT_THAT(capture("--frame 2 --preview preview.png", subject("scene=cached period=4 frames=6")),
                ends_with(0));
    expect_full_detail();
}

TEST_F(Capture, NamesAnUploadedPictureIfNothingElseComes) {
    EXPECT_THAT(
        capture("--frame 2 --exit", subject("scene=uploaded frames=0")),
        ends_with(0, "at window resolution: a picture of 161 x 120 that the program made without OpenGL"));
}

TEST_F(Capture, NamesAShadowMap) {
    if (!draw_real(subject("scene=shadow_map frames=1"))) return;
    ASSERT_THAT(capture("--frame 1 --preview preview.png", subject("scene=shadow_map")),
                ends_with(0, "at window resolution: a shadow map of 128 x 128"));
    expect_full_detail();
}

TEST_F(Capture, NamesBitmapsAndEnlargesThem) {
    ASSERT_THAT(capture("--frame 2", subject("scene=bitmaps")),
                ends_with(0, "at window resolution: text and pictures from glBitmap"));
    const Image shot = read_png(folder / "shot.png");
    for (int x = 0; x < 4 * 48; ++x) {
        const bool is_in_square = x / 32 == 1 || x / 32 == 3;
        EXPECT_EQ(pixel_at(shot.view(), x, 4 * (window_size.height - 12)) == (Rgba{255, 0, 255, 255}),
                  is_in_square)
            << x;
    }
}

TEST_F(Capture, WarnsOfDrawingThatNoHookSaw) {
    EXPECT_THAT(capture("--frame 2", subject("scene=unseen")), ends_with(0, "does not look like the window"));
}

}  // namespace
}  // namespace mural::test
