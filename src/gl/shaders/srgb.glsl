// The sRGB curve, for every shader.

vec3 srgb_to_linear(vec3 value) {
    return mix(value / 12.92, pow((max(value, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, value));
}

vec3 linear_to_srgb(vec3 value) {
    return mix(value * 12.92, 1.055 * pow(max(value, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, value));
}

// Within a fifth of an 8-bit level. On a CPU, pow would cost a tenth of a whole picture.
vec3 linear_to_srgb_byte(vec3 value) {
    vec3 root = sqrt(clamp(value, 0.0031308, 1.0));
    return min(12.92 * value, (((-0.286575 * root + 0.801451) * root - 0.92144) * root + 1.443342) * root - 0.036778);
}
