uniform vec3 centre;
uniform mat4 toShadow;
in vec3 position;

void main() {
    gl_Position = toShadow * vec4(position - centre, 1.0);
}
