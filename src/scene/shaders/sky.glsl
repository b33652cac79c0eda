// The environment behind the scene.

// The tile's bottom left and top right, at a distance of 1.
uniform vec4 window;
uniform float pixel_angle;

void main() {
    vec3 direction = vec3(mix(window.xy, window.zw, place), -1.0);
    result = vec4(shown_light(sharp(panorama_place(direction), pixel_angle)), 1.0);
}
