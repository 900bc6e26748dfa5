#include "cross_fade.glsl"
#include "wires.glsl"

layout(location = 0, index = 0) out vec4 pixel;
#ifdef BLENDED
// What lies behind is multiplied by this, so that glass can tint it.
layout(location = 0, index = 1) out vec4 through;
#endif

uniform float alphaCutoff;
uniform float blendsAlpha; // 0 for glass whose alpha is only a mask

void main()
{
    Material surface = material();
    Light light = shade(surface);
    vec3 shown = displayed(light.diffuse * (1.0 - surface.transmission) + light.added);
    vec3 wire = dot(surface.baseColor.rgb, vec3(0.3, 0.6, 0.1)) > 0.03 ? shown * 0.3 : shown + 0.3;
    float wires = 0.0;
#ifdef WIRES
    wires = wireCoverage(vertex.corner, vertex.edgeStrength);
#endif
#ifdef BLENDED
    float alpha = mix(1.0, clamp(surface.baseColor.a, 0.0, 1.0), blendsAlpha);
    vec3 glass = toSrgb(surface.baseColor.rgb * surface.transmission * (1.0 - surface.metallic)) * (1.0 - shown);
    vec3 passed = mix(vec3(1.0), glass, alpha) * (1.0 - wires);
    through = vec4(passed, min(passed.r, min(passed.g, passed.b)));
    pixel = vec4(mix(shown * alpha, wire, wires), 1.0 - through.a);
#else
    pixel = vec4(mix(shown, wire, wires), 1.0);
#endif
    bool isLeftOut = isFadedOut();
#ifdef MASKED
    isLeftOut = isLeftOut || surface.baseColor.a < alphaCutoff;
#endif
#if defined(MASKED) || defined(INSTANCED)
    // Last, since derivatives are undefined once a neighbouring pixel is gone.
    if (isLeftOut)
        discard;
#endif
}
