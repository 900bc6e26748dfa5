#include "clouds.glsl"
#include "exposure.glsl"

in vec3 point;
in vec4 shown;
in vec3 sunlit;
in vec3 skylit;
in vec3 glow;
in float underside;
out vec4 pixel;

uniform vec3 sun;

void main()
{
    vec4 heaps = shown.x * billowAt(point, 0) + shown.y * billowAt(point, 1) + shown.z * billowAt(point, 2);
    float density = weatherAt(point) + heaps.w;
    // Where the billows are left out, the edge is as soft as they would make it from afar.
    float cover = smoothstep(-0.03, 0.27 - 0.2 * shown.y - 0.2 * shown.z, density) * shown.w;
    // The side of a heap that faces the sun is bright, and thick cloud is dark from below.
    float lit = 0.85 - 1.5 * dot(heaps.xyz, billowTurn * sun);
    lit *= 1.0 - 0.68 * underside * smoothstep(0.05, 0.33, density);
    pixel = vec4(exposed(max(sunlit * lit + skylit + glow, 0.0)), 1.0) * cover;
}
