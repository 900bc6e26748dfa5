#include "air.glsl"
#include "clouds.glsl"

layout(location = 0) in ivec4 whole;
layout(location = 1) in vec3 remainder;
layout(location = 2) in vec3 toCoarse;

uniform ivec3 eyeWhole;
uniform vec3 eyeRemainder;
uniform float radiiPerUnit;
uniform float nearPlane;
uniform float morph;
uniform vec4 edgeMorph;

invariant gl_Position;
out vec2 grid;
out vec3 up;
out vec4 fromEye; // w is the depth, in near planes
out vec3 glow;
out vec3 clear;
out vec3 sunlight;
out vec3 skylight;
#ifdef SHADOWS
uniform vec4 sunBearings;
out float sunBearing;
#endif
#ifdef CLOUDS
out vec3 underCloud;
out vec2 billowsOnGround;
#endif

void main()
{
    ivec2 at = ivec2(whole.w % 33, whole.w / 33);
    float own = at.x == 0 ? edgeMorph[0] : at.x == 32 ? edgeMorph[1] : at.y == 0 ? edgeMorph[2] : at.y == 32 ? edgeMorph[3] : morph;
    // Whole numbers subtract exactly, so nothing shakes however large the planet is.
    vec3 place = vec3(whole.xyz - eyeWhole) + (remainder - eyeRemainder) + toCoarse * (1.0 - own);
    vec4 clip = projection * vec4(place, 0.0);
    // This z only clips at the near plane. The pixels write their own depth.
    gl_Position = vec4(clip.xy, 0.5 * clip.w - 1.5 * nearPlane, clip.w);

    grid = vec2(at);
    fromEye = vec4(place, clip.w / nearPlane);
    vec3 fromCentre = (vec3(whole.xyz) + remainder) * radiiPerUnit;
    up = normalize(fromCentre);
    float height = length(fromCentre) - 1.0;
    sunlight = sunlightAt(height, dot(up, sun));
    skylight = skylightAt(dot(up, sun));
    hazeBefore(place * radiiPerUnit, 2, glow, clear);
#ifdef SHADOWS
    vec2 rows = mix(sunBearings.xz, sunBearings.yw, grid.x / 32.0);
    sunBearing = mix(rows.x, rows.y, grid.y / 32.0);
#endif
#ifdef CLOUDS
    underCloud = sunwardOf(up, height, sun);
    billowsOnGround = billowsShown(2.0 * length(place) * radiiPerUnit * pixelAngle).xy;
#endif
}
