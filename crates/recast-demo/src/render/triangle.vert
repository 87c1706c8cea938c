uniform vec3 eye;
uniform vec3 centre;
uniform mat4 toClip;
uniform float lift;
uniform float opacity;
in vec3 position;
in uint rgba;
out vec3 place;
out vec4 color;

void main() {
    place = position - centre;
    color = vec4(uvec4(rgba, rgba >> 8, rgba >> 16, rgba >> 24) & 255u) / 255.0;
    color.a *= opacity;
    vec3 seen = position - eye;
    gl_Position = toClip * vec4(seen * max(1.0 - lift / length(seen), 0.5), 1.0);
}
