// Makes rectangles of lines and of large points. A driver's own are limited in width.

#ifdef GEOMETRY
#ifdef POINTS
layout(points) in;
#else
layout(lines) in;
#endif
layout(triangle_strip, max_vertices = 4) out;

uniform vec2 viewport_size;
uniform float width;

in Surface thin[];
out Surface surface;
out vec2 from_middle;

// `offset` is in half widths.
void emit(int end, vec4 place, vec2 offset) {
    surface = thin[end];
    from_middle = offset;
    gl_Position = place + vec4(offset * width / viewport_size * place.w, 0.0, 0.0);
    EmitVertex();
}

void main() {
    vec4 first = gl_in[0].gl_Position;
#ifdef POINTS
    for (int i = 0; i < 4; ++i) emit(0, first, vec2(i % 2, i / 2) * 2.0 - 1.0);
#else
    // What is behind the near plane has no place on the screen to take a direction from.
    vec4 last = gl_in[1].gl_Position;
    vec2 inside = vec2(first.z + first.w, last.z + last.w);
    if (max(inside.x, inside.y) <= 0.0) return;
    if (inside.x < 0.0) first = mix(first, last, inside.x / (inside.x - inside.y));
    else if (inside.y < 0.0) last = mix(last, first, inside.y / (inside.y - inside.x));

    vec2 along = (last.xy / last.w - first.xy / first.w) * viewport_size;
    along = along == vec2(0.0) ? vec2(1.0, 0.0) : normalize(along);
    vec2 across = vec2(-along.y, along.x);
    emit(0, first, -along + across);
    emit(0, first, -along - across);
    emit(1, last, along + across);
    emit(1, last, along - across);
#endif
}
#endif
