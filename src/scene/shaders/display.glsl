// From linear light to the values in the file.

// Khronos PBR Neutral: colours are kept up to `knee`, and above it they bend toward white.
vec3 tone_map(vec3 light) {
    const float reflected = 0.04;
    const float knee = 0.8 - reflected;
    const float whitening = 0.15;

    float least = min(min(light.r, light.g), min(light.b, 2.0 * reflected));
    light -= least - least * least * (0.25 / reflected);
    float peak = max(max(light.r, light.g), max(light.b, knee));
    float bent = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(bent), light * (bent / peak), 1.0 / (whitening * (peak - bent) + 1.0));
}

vec3 shown_color(vec3 color) {
#ifdef LINEAR_OUTPUT
    return color;
#elif defined(BYTE_OUTPUT)
    return linear_to_srgb_byte(color);
#else
    return linear_to_srgb(color);
#endif
}

vec3 shown_light(vec3 light) {
#ifdef LINEAR_OUTPUT
    return light;
#else
    return shown_color(tone_map(light));
#endif
}
