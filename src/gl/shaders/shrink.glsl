// The tent filter of ShrinkSink, for a whole factor: in linear light, on premultiplied colour.

uniform sampler2D picture;
uniform int factor;
uniform bool encoded;
uniform int alpha;  // The values of mural::Alpha.
const int no_alpha = 0;
const int premultiplied = 2;

vec4 light_at(ivec2 texel) {
    vec4 value = stored_at(picture, texel);
    if (alpha == no_alpha) value.a = 1.0;
    if (alpha == premultiplied && !encoded) return value;
    if (alpha == premultiplied && value.a > 0.0) value.rgb /= value.a;
    return vec4((encoded ? srgb_to_linear(value.rgb) : value.rgb) * value.a, value.a);
}

void main() {
    float reach = float(factor);
    vec2 centre = gl_FragCoord.xy * reach;
    ivec2 first = max(ivec2(floor(centre - reach + 0.5)), 0);
    ivec2 end = min(ivec2(ceil(centre + reach - 0.5)), textureSize(picture, 0));

    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            vec2 weights = 1.0 - abs(vec2(x, y) + 0.5 - centre) / reach;
            sum += weights.x * weights.y * light_at(ivec2(x, y));
            total += weights.x * weights.y;
        }
    }
    // The result has straight alpha, since few bits of premultiplied colour would lose faint pixels' colour.
    vec3 color = sum.a > 0.0 ? sum.rgb / sum.a : vec3(0.0);
    result = vec4(encoded ? linear_to_srgb(color) : color, sum.a / total);
}
