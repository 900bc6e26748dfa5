#include "exposure.glsl"

in vec2 grid;
in vec3 up;
in vec4 fromEye;
in vec3 glow;
in vec3 clear;
in vec3 sunlight;
out vec4 pixel;

uniform sampler2D ownTexture;
uniform sampler2D parentTexture;
uniform sampler2D grainTexture;
uniform float textureSide;
uniform vec3 inParent; // which half in x and in y, and the side of its texture
uniform float morph;
uniform vec4 edgeMorph;
uniform mat3 patchAxes;
uniform float nearness;
uniform vec3 color;
uniform vec3 shallowWater;
uniform vec3 deepWater;
uniform vec4 background;
uniform vec3 sun;
uniform float shininess;
uniform float depthScale;

// Picture 0 or 1 of a patch's texture; see TerrainPatch::texels.
vec4 painted(sampler2D pictures, float side, vec2 uv, float picture)
{
    return textureLod(pictures, (uv * (side - 1.0) + vec2(0.5, 0.5 + picture * side)) / vec2(side, 2.0 * side), 0.0);
}

// How much of this pixel the edges of the triangles cover. Those that the level above lacks fade in with the morph.
float wires()
{
    vec2 fan = mod(grid, 2.0) - 1.0;
    vec4 lines = vec4(grid, grid.x + grid.y, grid.x - grid.y);
    vec4 perPixel = sqrt(dFdx(lines) * dFdx(lines) + dFdy(lines) * dFdy(lines)) + 1e-9;
    vec4 inner = clamp(1.0 - abs(vec4(fan, fan.x + fan.y, fan.x - fan.y)) / perPixel, 0.0, 1.0);
    vec2 outer = clamp(1.0 - (1.0 - abs(fan)) / perPixel.xy, 0.0, 1.0);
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

    vec2 uv = clamp(grid / 32.0, 0.0, 1.0);
    vec4 paint = painted(ownTexture, textureSide, uv, 0.0);
    vec4 shape = painted(ownTexture, textureSide, uv, 1.0);
    vec3 grain = texture(grainTexture, grid / 32.0).rgb;
#ifdef BLENDED
    uv = (uv + inParent.xy) / 2.0;
    paint = mix(painted(parentTexture, inParent.z, uv, 0.0), paint, morph);
    shape = mix(painted(parentTexture, inParent.z, uv, 1.0), shape, morph);
    grain = mix(texture(grainTexture, uv).rgb, grain, morph);
#endif
    grain -= 0.502;
    vec3 toEye = -normalize(fromEye.xyz);
    vec3 normal = up + (shape.xyz - 0.502) * 2.008;
    vec3 albedo = color;
    float water = 0.0;
    float gloss = 0.25;
#ifdef PAINTED
    water = clamp(0.5 - (paint.a - 0.502) / (fwidth(paint.a) + 1e-3), 0.0, 1.0);
    float snow = smoothstep(0.7, 0.9, paint.b);
    albedo = paint.rgb * (1.0 + grain.z * mix(0.08, 0.4, nearness) * (1.0 - 0.85 * snow) * vec3(1.25, 1.0, 0.8));
#ifndef MAPPED
    albedo = mix(albedo, mix(shallowWater, deepWater, shape.a), water);
#endif
    normal = mix(normal, up, water) - patchAxes * vec3(grain.xy * mix(0.06 * (1.0 - water), 0.6, nearness) * (1.0 - 0.6 * max(water, snow)), 0.0);
    gloss = mix(0.55, 0.9, nearness) * water;
#endif
#ifdef FLAT
    normal = cross(normalize(dFdx(fromEye.xyz)), normalize(dFdy(fromEye.xyz)));
    gloss = 0.0;
#endif
    normal = normalize(normal);
    float direct = max(dot(normal, sun), 0.0);

#ifdef WIREFRAME
    pixel = mix(background, vec4(color * (0.55 + 0.6 * direct), 1.0), wires());
#else
    vec3 ambient = vec3(0.03, 0.034, 0.045);
#ifdef AIR
    vec3 skylight = vec3(0.13, 0.19, 0.3) * smoothstep(-0.15, 0.35, dot(up, sun));
    ambient += skylight;
#endif
    vec3 light = albedo * albedo * (sunlight * direct * 1.35 + ambient);
    float glint = pow(max(dot(normal, normalize(sun + toEye)), 1e-6), shininess * (1.0 + water * mix(1.0, 5.0, nearness)));
    glint *= 0.35 + glint * glint * glint;
    light += sunlight * vec3(1.0, 0.93, 0.72) * gloss * glint * min(8.0 * direct, 1.0);
#ifdef AIR
    // Water mirrors the sky at a glancing angle.
    float glancing = 1.0 - clamp(dot(normal, toEye), 0.0, 1.0);
    light = mix(light, skylight * 2.2, water * glancing * glancing * glancing * glancing * glancing);
#endif
    pixel = vec4(exposed(max(light * clear + glow, 0.0)), 1.0);
#ifdef WIRES
    pixel.rgb *= 1.0 - 0.6 * wires();
#endif
#endif
}
