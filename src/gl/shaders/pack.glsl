// Drops alpha: each row of the result, read as RGBA, is the picture's row as RGB.

uniform sampler2D picture;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int last = textureSize(picture, 0).x - 1;
    int first = texel.x * 4 / 3;
    vec3 a = stored_at(picture, ivec2(min(first, last), texel.y)).rgb;
    vec3 b = stored_at(picture, ivec2(min(first + 1, last), texel.y)).rgb;
    int phase = texel.x % 3;
    result = phase == 0 ? vec4(a, b.r) : phase == 1 ? vec4(a.gb, b.rg) : vec4(a.b, b);
}
