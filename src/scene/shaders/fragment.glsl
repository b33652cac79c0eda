// Shades a surface. Each feature that a material lacks is left out by a macro. A macro whose name ends in
// _MAP is that map's value here.

uniform vec4 base_color;
// Metalness and roughness in x and w, or the specular colour and glossiness.
uniform vec4 finish;
uniform vec3 emissive;
uniform vec3 specular_tint;
uniform vec3 sheen;
uniform float normal_scale;
uniform float occlusion_strength;
uniform float alpha_cutoff;
uniform vec3 map_rows[12];
uniform sampler2D maps[6];
uniform float width;

in Surface surface;
#ifdef WIDENED
in vec2 from_middle;
#else
#define from_middle (2.0 * gl_PointCoord - 1.0)
#endif

layout(location = 0) out vec4 result;
#ifdef LAYERS
uniform mat3 eye_to_scene;
uniform uint object;
layout(location = 1) out vec4 result_normal;
layout(location = 2) out uint result_id;
#endif

vec2 map_place(int map, vec2 texcoord) {
    return vec2(dot(map_rows[2 * map], vec3(texcoord, 1.0)), dot(map_rows[2 * map + 1], vec3(texcoord, 1.0)));
}

// What a node has drawn is upside down, premultiplied and encoded.
vec4 rendered(sampler2D map, vec2 place) {
    vec4 value = texture(map, vec2(place.x, 1.0 - place.y));
    return vec4(value.rgb / max(value.a, 1e-4), value.a);
}

vec4 decoded(vec4 value) {
    return vec4(srgb_to_linear(value.rgb), value.a);
}

vec3 toward_eye() {
#ifdef ORTHOGRAPHIC
    return vec3(0.0, 0.0, 1.0);
#else
    return surface.position * -inversesqrt(dot(surface.position, surface.position));
#endif
}

vec3 surface_normal(vec3 view) {
#ifdef NORMALS
    vec3 normal = normalize(surface.normal);
#ifdef NORMAL_MAP
    vec3 bump = NORMAL_MAP.xyz * 2.0 - 1.0;
    vec3 tangent = surface.tangent.xyz;
    normal = normalize((tangent * bump.x + cross(normal, tangent) * surface.tangent.w * bump.y) * normal_scale + normal * bump.z);
#endif
#if defined(POINTS) || defined(LINES)
    return dot(normal, view) < 0.0 ? -normal : normal;
#elif defined(DOUBLE_SIDED)
    return gl_FrontFacing ? normal : -normal;
#else
    return normal;
#endif
#else
    return view;
#endif
}

#ifdef AMBIENT_OCCLUSION
// Openness and depth for the whole picture, at a draft's size.
uniform sampler2D openness;
// From gl_FragCoord to its texels: a scale and an offset.
uniform vec4 to_openness;

// Of the four nearest texels, those on this surface count.
float ambient_openness() {
    vec2 place = gl_FragCoord.xy * to_openness.xy + to_openness.zw - 0.5;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 4; ++i) {
        vec2 texel = floor(place) + vec2(i % 2, i / 2);
        vec2 known = texelFetch(openness, clamp(ivec2(texel), ivec2(0), textureSize(openness, 0) - 1), 0).xy;
        vec2 nearness = 1.001 - abs(place - texel);
        float gap = 1.0 + 400.0 * abs(known.y + surface.position.z);
        sum += vec2(known.x, 1.0) * (nearness.x * nearness.y / (gap * gap * gap));
    }
    return sum.x / sum.y;
}
#endif

#ifdef LAMPS
// Three rows each: place, or direction if w is 0; colour and 1 over range; a spot's axis and offset, scaled.
uniform vec4 lamps[3 * LAMPS];

vec3 lamp_light(vec3 normal, vec3 view, vec3 diffuse, vec3 specular, float roughness) {
    float alpha2 = pow(max(roughness, 0.05), 4.0);
    float facing = max(dot(normal, view), 1e-4);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 3 * LAMPS; i += 3) {
        vec3 offset = lamps[i].xyz - surface.position * lamps[i].w;
        float square = max(dot(offset, offset), 1e-12);
        vec3 toward = offset * inversesqrt(square);
        float reach = square * lamps[i + 1].w * lamps[i + 1].w;
        float cone = clamp(dot(lamps[i + 2].xyz, toward) + lamps[i + 2].w, 0.0, 1.0);
        float lit = max(dot(normal, toward), 0.0);

        vec3 halfway = normalize(toward + view);
        float aligned = dot(normal, halfway);
        float spread = aligned * aligned * (alpha2 - 1.0) + 1.0;
        float visible = 0.5 / (lit * sqrt(mix(facing * facing, 1.0, alpha2)) + facing * sqrt(mix(lit * lit, 1.0, alpha2)));
        vec3 fresnel = mix(specular, vec3(1.0), pow(1.0 - min(dot(view, halfway), 0.9999), 5.0));
        sum += mix(diffuse, vec3(alpha2 * visible / (spread * spread)), fresnel) / pi * lamps[i + 1].rgb *
               (lit * cone * cone * max(1.0 - reach * reach, 0.0) / square);
    }
    return sum;
}
#endif

vec3 reflected_light(vec3 base, vec3 normal, vec3 view, float openness) {
#ifdef SPECULAR_GLOSSINESS
    vec4 look = finish;
#ifdef FINISH_MAP
    look *= FINISH_MAP;
#endif
    vec3 specular = look.rgb;
    vec3 diffuse = base * (1.0 - max(max(specular.r, specular.g), specular.b));
    float roughness = 1.0 - look.a;
#else
    vec2 look = finish.xw;
#ifdef FINISH_MAP
    look *= FINISH_MAP.bg;
#endif
    vec3 specular = vec3(0.04);
    vec3 diffuse = base;
#ifdef SPECULAR_TINT
    specular = min(specular * specular_tint, 1.0);
#endif
#ifdef METAL
    specular = mix(specular, base, look.x);
    diffuse *= 1.0 - look.x;
#endif
    float roughness = look.y;
#endif

    float facing = dot(normal, view);
    float grazing = 1.0 - abs(facing);
#ifdef SHEEN
    diffuse = mix(diffuse, max(diffuse, sheen), 0.15 + 0.7 * grazing * grazing);
#endif
    grazing *= grazing * grazing * grazing * grazing;
    vec3 fresnel = mix(specular, max(specular, 1.0 - roughness), grazing);
    vec3 light = mix(diffuse * diffuse_light(normal), specular_light(2.0 * facing * normal - view, roughness), fresnel) * openness;
#ifdef LAMPS
    light = SURROUNDINGS * light + lamp_light(normal, view, diffuse, specular, roughness);
#endif
    return light;
}

vec3 shade(vec3 base, vec3 normal, vec3 view) {
    float openness = 1.0;
#ifdef AMBIENT_OCCLUSION
    openness = ambient_openness();
#endif
#ifdef DEPTH_CUE
    openness *= mix(1.0, 0.2, gl_FragCoord.z);
#endif
#ifdef OCCLUSION_MAP
    openness *= mix(1.0, OCCLUSION_MAP.r, occlusion_strength);
#endif
#ifdef EMISSIVE_MAP
    vec3 glow = emissive * EMISSIVE_MAP.rgb;
#elif defined(EMISSIVE)
    vec3 glow = emissive;
#else
    const vec3 glow = vec3(0.0);
#endif

#ifdef LIT
    return shown_light(reflected_light(base, normal, view, openness) + glow);
#else
    return shown_color(base * openness + glow);
#endif
}

void main() {
    vec4 base = base_color;
#ifdef COLORS
    base *= surface.color;
#endif
#ifdef BASE_COLOR_MAP
    base *= BASE_COLOR_MAP;
#endif
#ifdef OPACITY_MAP
    vec4 opacity = OPACITY_MAP;
    base.a *= opacity.r * opacity.a;
#endif
    vec3 view = toward_eye();
    vec3 normal = surface_normal(view);

#ifdef SURVEY
    result = vec4(normal, -surface.position.z);
#else
    result = vec4(shade(base.rgb, normal, view), 1.0);
#ifdef BLEND
    result *= base.a;
#endif
#ifdef EDGES
    // This is linear on the screen, so its slope does not depend on how a tile pairs its pixels.
    vec3 corner = surface.corner * gl_FragCoord.w;
    vec3 dx = dFdx(corner);
    vec3 dy = dFdy(corner);
    vec3 pixels = corner * inversesqrt(max(dx * dx + dy * dy, 1e-30));
    float line = clamp(0.5 * width + 0.5 - min(min(pixels.x, pixels.y), pixels.z), 0.0, min(width, 1.0));
    result = mix(result, vec4(shown_color(vec3(0.004)), 1.0), line);
#endif
#endif

#ifdef LAYERS
    result_normal = vec4(eye_to_scene * normal, 1.0);
    result_id = object;
#endif
    // Last, as neighbouring pixels must all take their texture samples.
#ifdef MASK
    if (base.a < alpha_cutoff) discard;
#endif
#ifdef POINTS
    if (dot(from_middle, from_middle) > 1.0) discard;
#endif
}
