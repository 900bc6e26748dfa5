#include "air.glsl"
#include "clouds.glsl"

layout(location = 0) in vec3 place;

uniform float toLayer; // how far the layer lies above the eye, more exactly than the two heights tell
uniform float thickness;

out vec3 point;
out vec4 shown; // the weights of the billows, and how solid the cloud is
out vec3 sunlit;
out vec3 skylit;
out vec3 glow;
out float underside;
out vec3 parallax; // how far the ray moves across the layer while it passes through it
out vec3 sunward;  // a step towards the sun, as wide as a few pixels or as the shadow of a cloud

void main()
{
    vec3 level = levelAlong(place.xz);
    float layer = 1.0 + cloudHeight;
#ifdef VEIL
    // Inside the cloud, it lies all around.
    vec3 fromEye = (level * sin(3.14159265 * place.y) - eyeUp * cos(3.14159265 * place.y)) * 1e-3 * thickness;
    point = eyeUp;
    shown = vec4(billowWeights, 1.0 - smoothstep(0.15, 1.0, abs(toLayer) / thickness));
#else
    // Rings crowd towards the eye, and reach as far as the layer can be seen.
    float furthest = toLayer > 0.0 ? acos(1.0 / (1.0 + eyeHeight)) + 1.1 * acos(1.0 / layer) : acos(layer / (layer - toLayer));
    float nearest = min(abs(toLayer) + 0.02 * thickness, furthest);
    float angle = nearest * (pow(1.0 + furthest / nearest, place.y) - 1.0);
    float halfChord = sin(angle / 2.0);
    vec3 fromEye = level * layer * sin(angle) + eyeUp * (toLayer - 2.0 * layer * halfChord * halfChord);
    point = level * sin(angle) + eyeUp * cos(angle);
    float away = length(fromEye);
    float facing = abs(dot(fromEye, point)) / away;
    shown = vec4(billowsShown(away * pixelAngle / (facing + 0.06)), smoothstep(0.3, 2.0, away / thickness) * smoothstep(0.0, 0.6, abs(toLayer) / thickness));
#endif
    gl_Position = atInfinity(fromEye);

    vec3 clear;
    hazeBefore(fromEye, 3, glow, clear);
    float sine = dot(point, sun);
    // Clouds are heaped, so a low sun still lights their sides.
    sunlit = clear * sunlightAt(cloudHeight, sine + 0.005) * mix(0.7, 1.45, smoothstep(0.0, 0.6, sine));
    skylit = clear * skylightAt(sine);
    underside = smoothstep(-0.5, 0.5, toLayer / thickness);
    vec3 ray = normalize(fromEye);
    float rising = dot(ray, point);
    parallax = cloudDrift * (ray - point * rising) * (2.0 * thickness * sign(rising) / (abs(rising) + 0.15));
    sunward = cloudDrift * (sun - point * sine) * max(2.0 * thickness, 2.5 * length(fromEye) * pixelAngle);
    point = cloudDrift * point;
#ifdef VEIL
    parallax = vec3(0.0);
#endif
}
