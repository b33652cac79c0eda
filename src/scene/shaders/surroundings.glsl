// The light that comes from all around. Directions are in the eye's space.
//   diffuse_light:  what a white matt surface gives back
//   specular_light: what a mirror of this roughness gives back

const float pi = 3.14159265;

#ifdef ENVIRONMENT

uniform sampler2D panorama;
// Four bands, one above the other, blurred for a roughness of 1/4, 1/2, 3/4 and 1.
uniform sampler2D blurred;
uniform mat3 eye_to_panorama;

vec2 panorama_place(vec3 direction) {
    vec3 d = eye_to_panorama * direction;
    return vec2(0.5 + atan(d.x, -d.z) / (2.0 * pi), atan(length(d.xz), d.y) / pi);
}

vec3 band(vec2 place, float index) {
    float margin = 2.0 / float(textureSize(blurred, 0).y);
    return textureLod(blurred, vec2(place.x, (index + clamp(place.y, margin, 1.0 - margin)) / 4.0), 0.0).rgb;
}

// `blur` is the angle to average over.
vec3 sharp(vec2 place, float blur) {
    return textureLod(panorama, place, log2(max(blur * float(textureSize(panorama, 0).y) / pi, 1.0))).rgb;
}

vec3 diffuse_light(vec3 normal) {
    return band(panorama_place(normal), 3.0);
}

vec3 specular_light(vec3 direction, float roughness) {
    vec2 place = panorama_place(direction);
    float level = min(4.0 * roughness, 3.999);
    float upper = floor(level);
    vec3 smoother = upper == 0.0 ? sharp(place, 2.0 * roughness * roughness) : band(place, upper - 1.0);
    return mix(smoother, band(place, upper), upper == 0.0 ? level * level : level - upper);
}

#else

// A studio that moves with the camera: a bright ceiling, and three soft lamps as key, fill and rim.
const mat3 lamp_directions = mat3(-0.48, 0.64, 0.6, 0.8, 0.0, 0.6, 0.36, 0.48, -0.8);
const mat3 lamp_colors = mat3(0.72, 0.69, 0.64, 0.17, 0.19, 0.22, 0.3, 0.3, 0.32);
const float room = 0.24;
const float ceiling = 0.14;

vec3 diffuse_light(vec3 normal) {
    return room + ceiling * normal.y + lamp_colors * max(normal * lamp_directions, 0.0);
}

vec3 specular_light(vec3 direction, float roughness) {
    // The GGX lobe about the mirror direction, widened by the lamps' size. It holds the same energy at any width.
    float alpha = roughness * roughness;
    float width = 0.02 + 2.0 * alpha * alpha;
    vec3 spread = width + 1.0 - direction * lamp_directions;
    float horizon = clamp(direction.y / (0.08 + roughness), -1.0, 1.0);
    return room + ceiling * horizon + lamp_colors * (0.25 * width * (width + 2.0) / (spread * spread));
}

#endif
