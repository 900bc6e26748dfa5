// The sun and the sky.

#include "clouds.glsl"
#include "cover_shadows.glsl"
#include "dusk.glsl"

in vec3 sunlight;
in vec3 skylight;

uniform vec3 sun;

#ifdef CLOUDS
in vec3 underCloud;
in vec2 billowsOnGround;
#endif

#ifdef SHADOWS
in float sunBearing;

uniform sampler3D ownHorizons;
uniform sampler3D parentHorizons;

// The sine of the skyline's elevation towards the sun, and the share of the sky that is open; see TerrainPatch::horizons.
vec2 horizon()
{
    vec3 place = vec3(grid, sunBearing) + 0.5;
    vec2 found = textureLod(ownHorizons, place / vec3(textureSize(ownHorizons, 0)), 0.0).rg;
#ifdef BLENDED
    place.xy = grid / 2.0 + 16.0 * inParent.xy + 0.5;
    found = mix(textureLod(parentHorizons, place / vec3(textureSize(parentHorizons, 0)), 0.0).rg, found, morph);
#endif
    return found - vec2(0.15, 0.0);
}
#endif

Light shade(Material surface)
{
    vec3 toEye = -normalize(fromEye.xyz);
    float sine = dot(up, sun);
    vec3 sunshine = sunlight * pastCover(fromEye.xyz);
    vec3 ambient = skylight;
#ifdef SHADOWS
    vec2 skyline = horizon();
    sunshine *= smoothstep(-0.02, 0.02, sine - skyline.x);
    // The eye adapts to a high sun.
    sunshine *= 1.25 - 0.45 * max(sine, 0.0);
    ambient *= skyline.y * (0.35 + 0.65 * dot(surface.normal, up)) * 1.15;
#endif
#ifdef CLOUDS
    sunshine *= cloudShadow(underCloud, billowsOnGround);
#endif
    float direct = max(dot(surface.normal, sun), 0.0);
    float glint = pow(max(dot(surface.normal, normalize(sun + toEye)), 1e-6), surface.shininess);
    glint *= 0.35 + glint * glint * glint;
    Light light = Light(surface.baseColor.rgb * (sunshine * direct * 1.35 + ambient * inDusk(sine, dot(surface.normal, sun))),
                        sunshine * vec3(1.0, 0.93, 0.72) * surface.gloss * glint * min(8.0 * direct, 1.0));
#ifdef AIR
    float glancing = 1.0 - clamp(dot(surface.normal, toEye), 0.0, 1.0);
    float mirrored = surface.glaze * glancing * glancing * glancing * glancing * glancing;
    light = Light(light.diffuse * (1.0 - 0.8 * mirrored), mix(light.added, ambient * 1.5, 0.8 * mirrored));
#endif
    return light;
}
