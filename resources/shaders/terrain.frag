#include "exposure.glsl"

in vec3 glow;
in vec3 clear;
out vec4 pixel;

uniform vec4 edgeMorph;
uniform vec4 background;
uniform float depthScale;
uniform float wireReach; // from the middle of a wire to where it has faded out, in pixels

// How much of this pixel the edges of the triangles cover. Those that the level above lacks fade in with the morph.
float wires()
{
    vec2 fan = mod(grid, 2.0) - 1.0;
    vec4 lines = vec4(grid, grid.x + grid.y, grid.x - grid.y);
    vec4 perPixel = sqrt(dFdx(lines) * dFdx(lines) + dFdy(lines) * dFdy(lines)) + 1e-9;
    vec4 inner = clamp(wireReach - abs(vec4(fan, fan.x + fan.y, fan.x - fan.y)) / perPixel, 0.0, 1.0);
    vec2 outer = clamp(wireReach - (1.0 - abs(fan)) / perPixel.xy, 0.0, 1.0);
    vec2 spoke = vec2(grid.y < 1.0 ? edgeMorph[2] : grid.y > 31.0 ? edgeMorph[3] : morph,
                      grid.x < 1.0 ? edgeMorph[0] : grid.x > 31.0 ? edgeMorph[1] : morph);
    float odd = mod(floor(grid.x / 2.0) + floor(grid.y / 2.0), 2.0);
    inner *= vec4(spoke, max(morph, odd), max(morph, 1.0 - odd));
    float coverage = max(max(outer.x, outer.y), max(max(inner.x, inner.y), max(inner.z, inner.w)));
    return coverage * clamp(0.3 + 0.12 / min(perPixel.x, perPixel.y), 0.0, 1.0);
}

void main()
{
    // Logarithmic depth is as fine at the horizon as at the feet, on any driver and in any depth buffer.
    gl_FragDepth = log2(max(fromEye.w, 1.0)) * depthScale;

    Material surface = material();
#ifdef WIREFRAME
    pixel = mix(background, vec4(color * (0.55 + 0.6 * max(dot(surface.normal, sun), 0.0)), 1.0), wires());
#else
    Light light = shade(surface);
    pixel = vec4(exposed(max((light.diffuse + light.added) * clear + glow, 0.0)), 1.0);
#ifdef WIRES
    pixel.rgb *= 1.0 - 0.6 * wires();
#endif
#endif
}
