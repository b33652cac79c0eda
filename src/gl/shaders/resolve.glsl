// Averages the four samples of each pixel, which come as they are stored.

uniform sampler2DMS samples;

#ifdef IN_LINEAR_LIGHT
// A cubic that follows the sRGB curve closely enough for outlines. The clamp below keeps flat colour exact.
vec4 weighed(vec4 value) {
    return vec4(((0.305306 * value.rgb + 0.682171) * value.rgb + 0.012523) * value.rgb, value.a);
}
vec4 stored(vec4 value) {
    return vec4(linear_to_srgb_byte(value.rgb), value.a);
}
#else
#define weighed
#define stored
#endif

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 a = texelFetch(samples, pixel, 0);
    vec4 b = texelFetch(samples, pixel, 1);
    vec4 c = texelFetch(samples, pixel, 2);
    vec4 d = texelFetch(samples, pixel, 3);
    vec4 mean = stored(0.25 * (weighed(a) + weighed(b) + weighed(c) + weighed(d)));
    result = clamp(mean, min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}
