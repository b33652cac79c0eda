// A rectangle over the viewport, and what a fragment shader needs to draw on it in any GLSL version.

#if __VERSION__ < 130
varying vec2 place;
#ifdef VERTEX
void main() {
    place = gl_Vertex.xy * 0.5 + 0.5;
    gl_Position = gl_Vertex;
}
#endif
#define result gl_FragData[0]
#define texture texture2D

#elif defined(VERTEX)
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
}

#else
in vec2 place;
layout(location = 0) out vec4 result;

// texelFetch decodes an sRGB texture even when told to skip that. The texture's filter must be GL_NEAREST.
vec4 stored_at(sampler2D picture, ivec2 texel) {
    return textureLod(picture, (vec2(texel) + 0.5) / vec2(textureSize(picture, 0)), 0.0);
}
#endif
