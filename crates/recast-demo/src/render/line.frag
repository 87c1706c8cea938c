in vec3 offset;
flat in vec2 extent;
flat in vec4 color;
out vec4 pixel;

void main() {
    vec2 at = offset.xy / offset.z;
    float away = distance(at, vec2(clamp(at.x, 0.0, extent.x), 0.0));
    pixel = vec4(color.rgb, color.a * clamp(extent.y + 0.5 - away, 0.0, 1.0));
}
