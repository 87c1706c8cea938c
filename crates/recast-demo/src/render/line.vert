// Makes a quad on the screen around a line. Lengths are in points.
uniform vec3 eye;
uniform mat4 toClip;
uniform vec2 halfSize;
uniform float lift;
uniform float opacity;
in vec4 start;
in vec4 end;
in uint rgba;
out vec3 offset;
flat out vec2 extent;
flat out vec4 color;

vec4 clip(vec3 position) {
    vec3 seen = position - eye;
    return toClip * vec4(seen * max(1.0 - lift / length(seen), 0.5), 1.0);
}

// The end of a line, moved along it to the near plane if it lies before that.
vec4 inFront(vec4 own, vec4 other) {
    float depth = own.z + own.w, otherDepth = other.z + other.w;
    return depth < 0.0 && otherDepth > 0.0 ? mix(own, other, depth / (depth - otherDepth)) : own;
}

void main() {
    vec4 a = inFront(clip(start.xyz), clip(end.xyz)), b = inFront(clip(end.xyz), clip(start.xyz));
    vec2 span = (b.xy / b.w - a.xy / a.w) * halfSize;
    extent = vec2(length(span), abs(end.w));
    vec2 along = extent.x > 0.001 ? span / extent.x : vec2(1.0, 0.0);
    vec2 outward = vec2(2.0 * start.w - 1.0, sign(end.w)) * (extent.y + 1.0);
    gl_Position = mix(a, b, start.w);
    gl_Position.xy += (along * outward.x + vec2(-along.y, along.x) * outward.y) / halfSize * gl_Position.w;
    // Times w, so that it comes out linear on the screen.
    offset = vec3(outward + vec2(start.w * extent.x, 0.0), 1.0) * gl_Position.w;
    color = vec4(uvec4(rgba, rgba >> 8, rgba >> 16, rgba >> 24) & 255u) / 255.0;
    color.a *= opacity;
}
