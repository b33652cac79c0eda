uniform sampler2D picture;
uniform bool flip;
uniform bool gray;
uniform bool opaque;
uniform bool decoded;  // The sampler has turned sRGB into linear light.

void main() {
    vec4 value = texture(picture, flip ? vec2(place.x, 1.0 - place.y) : place);
    if (decoded) value.rgb = linear_to_srgb(value.rgb);
    result = vec4(gray ? value.rrr : value.rgb, opaque ? 1.0 : value.a);
}
