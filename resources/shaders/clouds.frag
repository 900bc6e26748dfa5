#include "clouds.glsl"
#include "exposure.glsl"

in vec3 point;
in vec4 shown;
in vec3 sunlit;
in vec3 skylit;
in vec3 glow;
in float underside;
in vec3 parallax;
in vec3 sunward;
out vec4 pixel;

uniform vec3 sun;

// How much a value changes over a step across the layer, judged by the pixels around.
float changeAlong(vec3 step, float value)
{
    vec3 across = dFdx(point);
    vec3 up = dFdy(point);
    vec3 gradient = dFdx(value) * cross(up, point) + dFdy(value) * cross(point, across);
    float area = dot(across, cross(up, point));
    // It fades out for pixels far smaller than the weather, where the change is slight and rounding would be noise.
    return dot(step, gradient) * area / (area * area + 1e-16);
}

void main()
{
    float weatherHere = weatherAt(point);
    vec4 heaps = vec4(0.0);
    float flank = 0.0;
    // As in cloudShadow(), the loop ends with the last size that shows. The middle one is read twice.
    vec4 weights = shown.xyyz;
    vec4 periods = billowPeriods.xyyz;
    vec3 place = point;
    int turn = 0;
    do {
        vec4 billow = weights.x * billowAt(place, periods.x);
        flank += turn == 1 ? -billow.w : turn == 2 ? billow.w : 0.0;
        heaps += turn == 2 ? vec4(0.0) : billow;
        // The denser it is the higher it stands, so the ray meets the side of a heap that a flat layer would let it pass.
        place = turn == 1 ? point + parallax * clamp(0.5 + 2.0 * (weatherHere + heaps.w), 0.0, 1.5) : place;
        weights = vec4(weights.yzw, 0.0);
        periods = periods.yzwx;
        ++turn;
    } while (weights.x > 0.0);
    float density = weatherHere + heaps.w + max(flank, 0.0);
    // Where the billows are left out, the edge is as soft as they would make it from afar.
    float cover = smoothstep(-0.03, 0.27 - 0.2 * shown.y - 0.2 * shown.z, density) * shown.w;
    // The side of a heap that faces the sun is bright, and thick cloud is dark from below.
    float lit = 0.85 - 1.5 * dot(heaps.xyz, billowTurn * (cloudDrift * sun));
    // Cloud that lies towards the sun shades it, which tells it from snow.
    lit *= clamp(1.0 - 3.0 * changeAlong(sunward, weatherHere) + 1.5 * max(flank, 0.0), 0.45, 1.35);
    lit *= 1.0 - 0.75 * underside * smoothstep(0.05, 0.3, density - max(flank, 0.0));
    // Under a high sun it would be all white, and lose its shape.
    vec3 sunshine = sunlit / (1.0 + 0.9 * max(sunlit.g - 0.6, 0.0));
    pixel = vec4(exposed(max(sunshine * lit + skylit + glow, 0.0)), 1.0) * cover;
}
