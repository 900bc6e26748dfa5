// Stones, and plants as pictures that turn to face the eye. To cast a shadow, they face the sun.

#include "air.glsl"
#include "clouds.glsl"
#include "cover_shadows.glsl"
#include "dusk.glsl"

layout(location = 0) in vec4 stand; // its foot from the eye, and its height, in metres
layout(location = 1) in vec4 tint;
layout(location = 2) in uvec2 which; // its kind and its variant
layout(location = 3) in vec3 corner;

uniform float radius;
uniform float nearPlane;
uniform float depthScale;
uniform float widths[4];

out vec3 inShape;
flat out vec3 sunlit;
flat out vec3 skylit;
flat out vec3 albedo;
flat out vec3 glow;
#ifdef STONES
out vec3 fromEye;
#else
flat out vec2 sunFrom; // the right, and the eye's side
#endif

void main()
{
    vec3 fromCentre = eyeUp * (1.0 + eyeHeight) + stand.xyz / radius;
    vec3 up = normalize(fromCentre);
    float sine = dot(up, sun);
#ifdef STONES
    inShape = corner;
    vec3 side = levelAlong(vec2(cos(float(which.y)), sin(float(which.y))));
    vec3 place = stand.xyz + mat3(side, up, cross(side, up)) * corner * stand.w;
#else
#ifdef CASTING
    vec3 ray = -sun;
#else
    vec3 ray = normalize(stand.xyz);
#endif
    float mirror = (which.y & 1u) == 0u ? 1.0 : -1.0;
    inShape = vec3(0.5 + mirror * (corner.x - 0.5), corner.y, float(2u * which.x + (which.y >> 1 & 1u)));
    vec3 right = normalize(cross(ray, up) + 1e-4 * levelAlong(vec2(1.0, 0.0)));
    // From above it leans back, or it would be seen edge on.
    float fromAbove = abs(dot(ray, up));
    vec3 rising = mix(up, cross(right, ray) * 0.7, fromAbove * fromAbove);
    float width = widths[which.x] * (0.8 + float(which.y >> 2) / 160.0);
    // It is sunk a little, for sloping ground, and by more of its length the more it leans.
    float sunk = 0.06 + 0.4 * fromAbove * fromAbove;
    vec3 place = stand.xyz + (right * (corner.x - 0.5) * width + rising * (corner.y - sunk) + up * (sunk - 0.06)) * stand.w;
    sunFrom = vec2(mirror * dot(sun, right), 0.42 + 0.4 * sine - 0.2 * dot(sun, ray));
#endif
#ifdef CASTING
    gl_Position = projection * vec4(place, 1.0);
#else
    // What the eye is about to walk into gives way.
    float toAxis = length(stand.xyz + up * stand.w * clamp(-dot(stand.xyz, up) / stand.w, 0.0, 1.0)) / stand.w;
#ifdef STONES
    place = mix(stand.xyz, place, smoothstep(0.6, 1.5, toAxis));
    fromEye = place;
#else
    place = mix(stand.xyz, place, smoothstep(0.1, 0.3, toAxis));
#endif
    vec4 clip = projection * vec4(place, 0.0);
    // The terrain's logarithmic depth. One shape spans so little of it that its corners will do.
    gl_Position = vec4(clip.xy, (2.0 * log2(max(clip.w / nearPlane, 1.0)) * depthScale - 1.0) * clip.w, clip.w);

    vec3 clear;
    hazeBefore(stand.xyz / radius, 1, glow, clear);
    float height = length(fromCentre) - 1.0;
    // Its top is what is tested, from outside its own shadow.
    sunlit = clear * sunlightAt(height, sine) * tint.a * mix(0.15, 1.0, pastCover(stand.xyz + (0.9 * up + 1.5 * sun) * stand.w));
#ifdef CLOUDS
    sunlit *= cloudShadow(sunwardOf(up, height, sun), billowWeights.xy);
#endif
    skylit = clear * skylightAt(sine) * inDusk(sine, -0.5 * dot(normalize(stand.xyz), sun));
    albedo = tint.rgb;
#endif
}
