// The planet's ground and water. Colours are squared sRGB; see exposure.glsl.

#include "material.glsl"

in vec2 grid;
in vec3 up;
in vec4 fromEye;

uniform sampler2D ownTexture;
uniform sampler2D parentTexture;
uniform sampler2D grainTexture;
uniform float textureSide;
uniform vec3 inParent; // which half in x and in y, and the side of its texture
uniform float morph;
uniform mat3 patchAxes;
uniform float nearness;
uniform vec3 shallowWater;
uniform vec3 deepWater;
uniform float clock;

#ifdef ROUGHNESS
// Seen at a slant, the usual level of a mipmap smears the ground from side to side.
const float grainBias = -1.5;
#else
const float grainBias = 0.0;
#endif

// Picture 0 or 1 of a patch's texture; see TerrainPatch::texels.
vec4 painted(sampler2D pictures, float side, vec2 uv, float picture)
{
    return textureLod(pictures, (uv * (side - 1.0) + vec2(0.5, 0.5 + picture * side)) / vec2(side, 2.0 * side), 0.0);
}

Material material()
{
    vec2 uv = clamp(grid / 32.0, 0.0, 1.0);
    vec4 paint = painted(ownTexture, textureSide, uv, 0.0);
    vec4 shape = painted(ownTexture, textureSide, uv, 1.0);
    vec3 grain = texture(grainTexture, grid / 32.0, grainBias).rgb;
#ifdef BLENDED
    uv = (uv + inParent.xy) / 2.0;
    paint = mix(painted(parentTexture, inParent.z, uv, 0.0), paint, morph);
    shape = mix(painted(parentTexture, inParent.z, uv, 1.0), shape, morph);
    grain = mix(texture(grainTexture, uv, grainBias).rgb, grain, morph);
#endif
    grain -= 0.502;
    vec3 normal = up + (shape.xyz - 0.502) * 2.008;
    vec3 albedo = color;
    float water = 0.0;
    float gloss = 0.25;
#ifdef PAINTED
#ifndef DRY
    water = clamp(0.5 - (paint.a - 0.502) / (fwidth(paint.a) + 1e-3), 0.0, 1.0);
#endif
#ifdef ROUGHNESS
    float rough = shape.a * 1.25;
    vec2 grainShown = vec2(rough, mix(rough, 0.4, water));
#else
    float snow = smoothstep(0.7, 0.9, paint.b);
    vec2 grainShown = 1.0 - vec2(0.85 * snow, 0.6 * max(water, snow));
#endif
    albedo = paint.rgb * (1.0 + grain.z * mix(0.08, 0.4, nearness) * grainShown.x * vec3(1.25, 1.0, 0.8));
#if defined(ROUGHNESS) && !defined(DRY)
    // Sand shows through the shallows, where waves run in along the lines of depth and break.
    vec3 sea = mix(paint.rgb * 0.8, mix(shallowWater, deepWater, shape.a), min(0.3 + 4.5 * shape.a, 1.0));
    float wave = fract(shape.a * 22.0 + clock * 0.12 + 0.6 * grain.z);
    float surf = (1.0 - smoothstep(0.03, 0.15, shape.a)) * smoothstep(0.1, 0.4, nearness);
    surf *= smoothstep(0.35, 0.9, (1.0 - wave) * min(12.0 * wave, 1.0) + 0.9 * grain.x + 0.25 * surf);
    albedo = mix(albedo, mix(sea, vec3(0.95), surf), water);
    water *= 1.0 - surf;
#elif !defined(MAPPED)
    albedo = mix(albedo, mix(shallowWater, deepWater, shape.a), water);
#endif
    normal = mix(normal, up, water) - patchAxes * vec3(grain.xy * mix(0.06 * (1.0 - water), 0.6, nearness) * grainShown.y, 0.0);
    gloss = mix(0.55, 0.9, nearness) * water;
#endif
#ifdef FLAT
    normal = cross(normalize(dFdx(fromEye.xyz)), normalize(dFdy(fromEye.xyz)));
    gloss = 0.0;
#endif
    Material surface = plainMaterial(normalize(normal));
    surface.baseColor.rgb = albedo * albedo;
    surface.gloss = gloss;
    surface.shininess *= 1.0 + water * mix(1.0, 5.0, nearness);
    surface.glaze = water;
    return surface;
}
