#include "cross_fade.glsl"
#include "wires.glsl"

out vec4 pixel;

uniform vec4 background; // sRGB

void main()
{
#ifdef WIRES
    Material surface = material();
    vec3 wire = toSrgb(0.5 * surface.baseColor.rgb + 1.2 * shade(surface).diffuse + 0.03);
    pixel = mix(background, vec4(wire, 1.0), wireCoverage(vertex.corner, vertex.edgeStrength));
#else
    pixel = background; // it only hides the strokes behind it
#endif
    if (isFadedOut())
        discard;
}
