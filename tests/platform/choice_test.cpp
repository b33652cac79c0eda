// The pure functions that choose a surface format and a device.

#include <mural/device.hpp>
#include <mural/surface_format.hpp>

#include "platform/devices.hpp"
#include "support/files.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace mural::test {
namespace {

std::optional<std::size_t> choose(const std::vector<SurfaceFormat>& formats,
                                  const SurfaceRequest& request = {}) {
    return choose_surface_format(formats, request);
}

bool meets(SurfaceFormat format, SurfaceFormat need) {
    return format.color_bits >= need.color_bits && format.alpha_bits >= need.alpha_bits &&
           format.depth_bits >= need.depth_bits && format.stencil_bits >= need.stencil_bits &&
           format.samples >= need.samples && (format.double_buffered || !need.double_buffered);
}

SurfaceFormat any_format(std::minstd_rand& random) {
    const auto one_of = [&](std::vector<int> values) { return values[random() % values.size()]; };
    return {one_of({5, 8, 10}), one_of({0, 2, 8}), one_of({0, 16, 24, 32}),
            one_of({0, 8}),     one_of({0, 0, 4}), one_of({0, 1}) == 1};
}

TEST(SurfaceFormats, OneWithoutDepthIsNeverTakenSilently) {
    EXPECT_EQ(choose({{8, 8, 0, 0}, {8, 0, 0, 8}}), std::nullopt);
    EXPECT_EQ(choose({}), std::nullopt);
}

TEST(SurfaceFormats, HavingEveryPreferredBufferCountsMostAndThenColour) {
    EXPECT_EQ(choose({{8, 8, 24, 0}, {10, 2, 16, 8}}), 1U);
    EXPECT_EQ(choose({{10, 8, 24, 8}, {8, 8, 16, 8}}), 1U);
}

TEST(SurfaceFormats, TooMuchIsBetterThanTooLittleAndTheEarlierWinsATie) {
    EXPECT_EQ(choose({{8, 8, 16, 8}, {8, 8, 32, 8}}), 1U);
    EXPECT_EQ(choose({{8, 8, 24, 8, 4}, {8, 8, 24, 8}, {8, 8, 24, 8}}), 1U);
}

TEST(SurfaceFormats, SamplesAndDoubleBufferingCanBePreferredOrRequired) {
    const std::vector<SurfaceFormat> formats{{8, 8, 24, 8, 0}, {8, 8, 24, 8, 4}, {8, 8, 24, 8, 0, true}};
    EXPECT_EQ(choose(formats, {.preferred = {8, 8, 24, 8, 8}}), 1U);
    EXPECT_EQ(choose(formats, {.required = {.samples = 8}}), std::nullopt);
    EXPECT_EQ(choose(formats, {.required = {.double_buffered = true}}), 2U);
}

TEST(SurfaceFormats, ForAnyListTheChoiceMeetsTheNeedAndAnExactMatchWins) {
    std::minstd_rand random(1);
    for (int round = 0; round < 3000; ++round) {
        SCOPED_TRACE(round);
        const SurfaceRequest request{any_format(random), any_format(random)};
        std::vector<SurfaceFormat> formats(random() % 12);
        std::ranges::generate(formats, [&] { return any_format(random); });

        const auto will_do = [&](SurfaceFormat format) { return meets(format, request.required); };
        const auto best = choose(formats, request);
        ASSERT_EQ(best.has_value(), std::ranges::any_of(formats, will_do));
        if (best) {
            ASSERT_TRUE(will_do(formats[*best]));
            ASSERT_EQ(choose({formats.begin(), formats.begin() + *best + 1}, request), best);
        }
        if (will_do(request.preferred)) {
            formats.push_back(request.preferred);
            ASSERT_EQ(formats[choose(formats, request).value_or(0)], request.preferred);
        }
    }
}

using Indices = std::vector<int>;

Indices matching(std::string_view selector) {
    const std::vector<Device> devices{
        {.index = 0, .name = "llvmpipe (LLVM 15.0.6, 256 bits)"},
        {.index = 1,
         .name = "Mesa Intel(R) UHD Graphics 630",
         .drm_node = "/dev/dri/card0",
         .render_node = "/dev/dri/renderD128",
         .hardware = true},
        {.index = 2, .name = "NVIDIA RTX 4090", .uuid = "aa-02", .cuda_ordinal = 1, .hardware = true},
        {.index = 3, .name = "NVIDIA RTX 4090", .uuid = "aa-03", .cuda_ordinal = 0, .hardware = true},
        {.index = 4, .name = "NVIDIA H100", .uuid = "aa-04", .hardware = true, .hidden = true},
    };
    Indices found;
    for (const Device& device : match_devices(devices, selector)) found.push_back(device.index);
    return found;
}

TEST(Devices, GpusComeFirstInCudaOrderAndHiddenOnesAreLeftOut) {
    EXPECT_EQ(matching(""), (Indices{3, 2, 1, 0}));
    EXPECT_EQ(matching("nvidia"), (Indices{3, 2, 4}));
}

TEST(Devices, AreSelectedByIndexNameUuidDrmNodeOrCudaOrdinal) {
    EXPECT_EQ(matching("0"), Indices{0});
    EXPECT_EQ(matching("INTEL"), Indices{1});
    EXPECT_EQ(matching("4090"), (Indices{3, 2}));
    EXPECT_EQ(matching("aa-02"), Indices{2});
    EXPECT_EQ(matching("GPU-AA-04"), Indices{4});
    EXPECT_EQ(matching("/dev/dri/card0"), Indices{1});
    EXPECT_EQ(matching("/dev/dri/renderD128"), Indices{1});
    EXPECT_EQ(matching("cuda:0"), Indices{3});
}

TEST(Devices, ASelectorThatNamesNoneMatchesNone) {
    for (const char* selector : {"9", "cuda:2", "radeon", "/dev/dri/card1"}) {
        EXPECT_EQ(matching(selector), Indices{}) << selector;
    }
}

TEST(Devices, AUuidIsWrittenInGroupsOfLowerCaseDigits) {
    EXPECT_EQ(uuid_text({0xAB, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0xFF}),
              "ab010203-0405-0607-0809-0a0b0c0d0eff");
}

TEST(Devices, AGpuThatCannotBeUsedIsReportedWithTheMissingPiece) {
    const TempFolder dev;
    const auto says = [&](std::string_view words, const std::vector<Device>& devices = {}) {
        return GpuNodes(dev.path()).problem(devices).contains(words);
    };
    EXPECT_FALSE(GpuNodes(dev.path()).any());
    EXPECT_EQ(GpuNodes(dev.path()).problem({}), "");
    dev.write("dri/renderD128", "");
    EXPECT_TRUE(says("install Mesa's drivers"));
    dev.write("nvidiactl", "");
    EXPECT_TRUE(says("NVIDIA_DRIVER_CAPABILITIES"));
    EXPECT_TRUE(says("CUDA_VISIBLE_DEVICES", {{.hardware = true, .hidden = true}}));
}

}  // namespace
}  // namespace mural::test
