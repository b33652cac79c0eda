// Drops alpha: each row of the result, read as RGBA, is the picture's row as RGB.

uniform sampler2D picture;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int last = textureSize(picture, 0).x - 1;
    int first = texel.x * 4 / 3;
    vec3 a = texelFetch(picture, ivec2(min(first, last), texel.y), 0).rgb;
    vec3 b = texelFetch(picture, ivec2(min(first + 1, last), texel.y), 0).rgb;
    int phase = texel.x % 3;
    result = phase == 0 ? vec4(a, b.r) : phase == 1 ? vec4(a.gb, b.rg) : vec4(a.b, b);
}
