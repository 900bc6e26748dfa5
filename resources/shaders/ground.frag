in vec2 place;
out vec4 pixel;

uniform sampler2D penumbra;
uniform vec2 gridOffset;
uniform float floorOpacity;

void main()
{
    float fade = 1.0 - smoothstep(0.25, 1.0, length(place));
    float shadow = textureLod(penumbra, place * 0.5 + 0.5, 0.6).r * min(3.0 * fade, 1.0);
    // The lines show that the ground goes by when the camera follows.
    vec2 cells = (place + gridOffset) * 8.0;
    vec2 perPixel = fwidth(cells);
    vec2 lines = max(1.0 - abs(fract(cells + 0.5) - 0.5) / perPixel, 0.0) * max(1.0 - 4.0 * perPixel, 0.0);
    float lit = floorOpacity * fade * (1.0 + 0.3 * max(lines.x, lines.y));
    // A pale floor over the background, and the shadow over both.
    float clear = 1.0 - 0.6 * shadow;
    pixel = vec4(vec3(0.76, 0.78, 0.82) * lit * clear, 1.0 - (1.0 - lit) * clear);
}
