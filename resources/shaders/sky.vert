#include "air.glsl"

layout(location = 0) in vec3 place;

uniform vec4 inView; // the axis and the cosine of a cone, outside which no vertex has a say in the picture

out vec3 ray;
out vec3 glow;
out vec3 clear;

void main()
{
    // Rings crowd towards the horizon. From space, all but the last few lie across the thin shell of air.
    const float pi = 3.14159265;
    float horizon = asin(1.0 / (1.0 + eyeHeight));
    float shell = (1.0 + 7.0 * airHeight) / (1.0 + eyeHeight);
    float airEnd = shell < 1.0 ? asin(shell) : pi;
    float within = min(abs(place.y) / 0.85, 1.0);
    float angle = mix(horizon, airEnd, within * within * mix(1.0, within, float(shell >= 1.0)));
    angle = mix(angle, pi, max(place.y - 0.85, 0.0) / 0.15);
    if (place.y < 0.0)
        angle = horizon * (1.0 + place.y);

    vec3 level = levelAlong(place.xz);
    ray = level * sin(angle) - eyeUp * cos(angle);
    // Below the horizon, where a trench may show it, the sky is as it is on the horizon.
    angle = max(angle, horizon);
    bool shows = dot(ray, inView.xyz) > inView.w && (shell >= 1.0 || (place.y > -0.3 && place.y < 0.85));
    throughAir(level * sin(angle) - eyeUp * cos(angle), 1e9, shows ? 16 : 0, glow, clear);
    gl_Position = atInfinity(ray);
}
