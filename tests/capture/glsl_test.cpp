#include "capture/glsl.hpp"

#include <gmock/gmock.h>

namespace capture::glsl {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

Traits traits_of(std::string_view source) {
    Traits traits;
    traits.add(source);
    return traits;
}

TEST(Glsl, CommentsAndLongerNamesDoNotCount) {
    EXPECT_FALSE(
        traits_of("// gl_FragCoord\n/* gl_FragCoord */ my_gl_FragCoord /* gl_FragCoord").reads_position);
    EXPECT_TRUE(traits_of("/**/gl_FragCoord.x").reads_position);
}

TEST(Glsl, OnlyBuffersThatCanBeWrittenCount) {
    EXPECT_FALSE(traits_of("layout(std430) readonly buffer A { int a; };").writes_buffers);
    EXPECT_TRUE(traits_of("readonly buffer A { int a; }; buffer B { int b; };").writes_buffers);
}

TEST(Glsl, AFilterSamplesInALoop) {
    EXPECT_TRUE(traits_of("for (i = 0; i < 9; ++i) { p += d; c += texture(a, p); }").filters);
    EXPECT_FALSE(traits_of("for (i = 0; i < 9; ++i) p += d; c = texture(a, p) + texture(b, p);").filters);
}

TEST(Glsl, TheDeclarationFollowsEveryExtension) {
    const std::string head = "#version 120\n#ifdef A\n# extension GL_A : enable\n#endif // A\n";
    EXPECT_THAT(patch(head + "void main() {}", false), StartsWith(head + "#ifdef GL_ES\nuniform"));
}

TEST(Glsl, ARedeclarationStaysAndItsOriginCounts) {
    const std::string patched =
        patch("layout(origin_upper_left) in vec4 gl_FragCoord; y = gl_FragCoord.y;", false);
    EXPECT_THAT(patched, HasSubstr("in vec4 gl_FragCoord;"));
    EXPECT_THAT(patched, EndsWith("y = (gl_FragCoord + vec4(mural_twin.x, -mural_twin.y, 0.0, 0.0)).y;"));
}

TEST(Glsl, NestedLookupsEachTakeTheBias) {
    EXPECT_THAT(patch("c = texture2D(a, vec2(texture2D(b, p, 1.0).x, 0.0));", true),
                EndsWith("texture2D(a, vec2(texture2D(b, p, 1.0 + mural_twin.w).x, 0.0), mural_twin.w);"));
}

}  // namespace
}  // namespace capture::glsl
