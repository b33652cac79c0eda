// Takes vertices to the eye's space, where all shading is done. Its unit is the depth of the far plane.

struct Surface {
    vec3 position;
#ifdef NORMALS
    vec3 normal;
#endif
#ifdef NORMAL_MAP
    vec4 tangent;
#endif
#ifdef TEXCOORDS_0
    vec2 texcoord_0;
#endif
#ifdef TEXCOORDS_1
    vec2 texcoord_1;
#endif
#ifdef COLORS
    vec4 color;
#endif
#ifdef EDGES
    vec3 corner;
#endif
};

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texcoord_0;
layout(location = 4) in vec2 texcoord_1;
layout(location = 5) in vec4 color;
layout(location = 6) in vec3 corner;

uniform mat4 to_clip;
uniform mat4 to_eye;
uniform mat3 normal_to_eye;

#ifdef WIDENED
#define surface thin
#elif defined(POINTS)
uniform float width;
#endif
out Surface surface;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    surface.position = (to_eye * vec4(position, 1.0)).xyz;
#if defined(POINTS) && !defined(WIDENED)
    gl_PointSize = width;
#endif
#ifdef NORMALS
    surface.normal = normalize(normal_to_eye * normal);
#endif
#ifdef NORMAL_MAP
    // A mirroring transform turns the frame's handedness round.
    surface.tangent = vec4(normalize(mat3(to_eye) * tangent.xyz), tangent.w * sign(determinant(normal_to_eye)));
#endif
#ifdef TEXCOORDS_0
    surface.texcoord_0 = texcoord_0;
#endif
#ifdef TEXCOORDS_1
    surface.texcoord_1 = texcoord_1;
#endif
#ifdef COLORS
    surface.color = color;
#endif
#ifdef EDGES
    surface.corner = corner;
#endif
}
#endif
