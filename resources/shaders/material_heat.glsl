#include "surface_inputs.glsl"

uniform vec3 heatColors[5];
uniform vec2 heatRange;

vec3 heatColor()
{
#if defined(HEAT_DISTANCE) && !defined(MODEL)
    float value = abs(1.0 - length(vertex.local));
#else
    float value = vertex.heat;
#endif
    float along = 4.0 * clamp((value - heatRange.x) / (heatRange.y - heatRange.x), 0.0, 1.0);
    vec3 result = heatColors[0];
    for (int stop = 1; stop < 5; ++stop)
        result = mix(result, heatColors[stop], clamp(along - float(stop - 1), 0.0, 1.0));
    return result;
}

Material material()
{
    Material surface = plainMaterial(surfaceNormal());
    surface.baseColor.rgb = heatColor();
    surface.gloss = 0.0;
    return surface;
}
