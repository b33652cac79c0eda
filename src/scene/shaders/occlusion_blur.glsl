// Averages openness over a 4 x 4 block, within one surface.

uniform sampler2D source;

void main() {
    float depth = texelFetch(source, ivec2(gl_FragCoord.xy), 0).y;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; ++i) {
        ivec2 texel = ivec2(gl_FragCoord.xy) + ivec2(i % 4, i / 4) - 2;
        vec2 known = texelFetch(source, clamp(texel, ivec2(0), textureSize(source, 0) - 1), 0).xy;
        sum += vec2(known.x, 1.0) * smoothstep(-0.012, -0.006, -abs(known.y - depth));
    }
    result = vec4(sum.x / sum.y, depth, 0.0, 1.0);
}
