noperspective in vec2 fromMiddle;
flat in float halfLength;
out vec4 pixel;

uniform vec3 color; // sRGB
uniform float radius;
uniform float opacity;

void main()
{
    // A dark rim keeps a line visible on any colour. It is left off the ends of lines, where the next one joins.
    float beyond = max(abs(fromMiddle.x) - halfLength, 0.0);
    float outside = length(vec2(beyond, fromMiddle.y)) - radius;
    float core = clamp(0.5 - outside, 0.0, 1.0);
    float rim = beyond > 0.0 && halfLength > 0.0 ? 0.0 : 0.6 * clamp(1.5 - outside, 0.0, 1.0);
    float alpha = max(core, rim);
    pixel = vec4(color * core / max(alpha, 1e-3), alpha * opacity);
}
