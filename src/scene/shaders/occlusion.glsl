// How open each pixel's surroundings are. It reads normals and depths, and writes openness and depth.

uniform sampler2D source;
// Half of the view's width and height, and how much those grow with depth.
uniform vec4 view;

const int taps = 20;
// Of the picture's shorter side.
const float reach = 0.07;

vec3 position_at(vec2 where, float depth) {
    return vec3((2.0 * where - 1.0) * (view.xy + view.zw * depth), -depth);
}

void main() {
    vec4 own = textureLod(source, place, 0.0);
    result = vec4(1.0, own.w, 0.0, 1.0);
    if (own.w == 0.0) return;

    ivec2 size = textureSize(source, 0);
    vec2 half_view = view.xy + view.zw * own.w;
    float radius = 2.0 * reach * min(half_view.x, half_view.y);
    vec3 position = position_at(place, own.w);
    // Each pixel of a 4 x 4 block takes other taps, and the blur joins them.
    ivec2 cell = ivec2(gl_FragCoord.xy) % 4;
    float shift = (float(cell.x + 4 * cell.y) + 0.5) / 16.0;

    float covered = 0.0;
    for (int i = 0; i < taps; ++i) {
        float angle = 2.3999632 * (float(i) * 16.0 + shift * 16.0);
        vec2 offset = vec2(cos(angle), sin(angle)) * radius * (float(i) + shift) / float(taps);
        ivec2 texel = clamp(ivec2((place + 0.5 * offset / half_view) * vec2(size)), ivec2(0), size - 1);
        float depth = texelFetch(source, texel, 0).w;
        vec3 toward = (position_at((vec2(texel) + 0.5) / vec2(size), depth) - position) / radius;
        float square = dot(toward, toward) + 1e-4;
        float rise = max(dot(own.xyz, toward) * inversesqrt(square) - 0.1, 0.0);
        covered += depth == 0.0 ? 0.0 : rise / (1.0 + 0.5 * square * square);
    }
    result.x = exp(-4.0 * covered / float(taps));
}
