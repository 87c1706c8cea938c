uniform mat4 toShadow;
uniform highp sampler2D shadow;
uniform vec3 sun;
uniform float light;
in vec3 place;
in vec4 color;
out vec4 pixel;

// The part of the four texels around a point of the shadow map that sees the sun.
float sunlit(vec3 at) {
    vec2 texel = at.xy * vec2(textureSize(shadow, 0)) - 0.5;
    ivec2 low = clamp(ivec2(texel), ivec2(0), textureSize(shadow, 0) - 2);
    vec4 sees = step(min(at.z, 1.0) - 0.0008, vec4(
        texelFetch(shadow, low, 0).r, texelFetch(shadow, low + ivec2(1, 0), 0).r,
        texelFetch(shadow, low + ivec2(0, 1), 0).r, texelFetch(shadow, low + ivec2(1, 1), 0).r));
    vec2 rows = mix(sees.xz, sees.yw, fract(texel.x));
    return mix(rows.x, rows.y, fract(texel.y));
}

void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    vec3 offNormal = 0.005 * normalize(mat3(toShadow) * normal);
    vec3 at = 0.5 + 0.5 * ((toShadow * vec4(place, 1.0)).xyz + offNormal);
    float direct = max(dot(normal, sun), 0.0) * sunlit(at);
    vec3 lit = vec3(0.60, 0.63, 0.70) * (0.92 + 0.16 * normal.y) + vec3(0.50, 0.45, 0.35) * direct;
    pixel = vec4(color.rgb * mix(vec3(1.0), lit, light), color.a);
}
