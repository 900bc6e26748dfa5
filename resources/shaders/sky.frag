#include "exposure.glsl"

in vec3 ray;
in vec3 glow;
in vec3 clear;
out vec4 pixel;

uniform vec3 sun;
uniform vec4 background;

void main()
{
    vec3 offSun = normalize(ray) - sun;
    float spread = dot(offSun, offSun) / 6e-5;
    vec3 light = max(glow, 0.0) * 0.85 + clear * 30.0 / (1.0 + spread * spread * 4.0);
    // A little noise hides the steps of eight bits in a smooth sky.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    vec3 shown = exposed(light) * (1.0 + noise / 160.0);
    float cover = min(max(shown.r, max(shown.g, shown.b)), 1.0);
    pixel = vec4(shown, cover) + background * (1.0 - cover);
}
