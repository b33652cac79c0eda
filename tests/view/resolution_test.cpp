#include "support/generators.hpp"

#include <mural/resolution.hpp>

#include <gtest/gtest.h>

namespace mural {
namespace {

TEST(Resolution, FollowsEachPolicy) {
    using enum ResolutionPolicy;
    constexpr Size window{1000, 400};
    const auto under = [&](ResolutionPolicy policy) { return Resolution::of(window, {300, 200}, policy); };
    EXPECT_EQ(under(exact_fit), (Resolution{window, {300, 200}, {0, 0, 1000, 400}}));
    EXPECT_EQ(under(no_border), (Resolution{window, {300, 200}, {0, -133, 1000, 666}}));
    EXPECT_EQ(under(show_all), (Resolution{window, {300, 200}, {200, 0, 600, 400}}));
    EXPECT_EQ(under(fixed_height), (Resolution{window, {500, 200}, {0, 0, 1000, 400}}));
    EXPECT_EQ(under(fixed_width), (Resolution{window, {300, 120}, {0, 0, 1000, 400}}));
    EXPECT_EQ(Resolution::of({1001, 400}, {300, 200}, fixed_height).design, (Size{501, 200}));
    EXPECT_EQ(Resolution::of(window, {}, show_all), (Resolution{window, window, Rect::of(window)}));
}

RC_GTEST_PROP(Resolution, KeepsTheMiddleInTheMiddleAndNeverVanishes, ()) {
    const auto side = [] { return test::between(1, 3000); };
    const Size window{side(), side()};
    const Resolution resolution =
        Resolution::of(window, {side(), side()}, static_cast<ResolutionPolicy>(*rc::gen::inRange(0, 5)));
    const auto [x, y] = resolution.to_design(window.width / 2.0, window.height / 2.0);
    RC_ASSERT(!resolution.viewport.empty());
    RC_ASSERT(std::abs(x - resolution.design.width / 2.0) + std::abs(y - resolution.design.height / 2.0) <
              1e-6);
}

}  // namespace
}  // namespace mural
