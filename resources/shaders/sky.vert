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
    const float lastInAir = 6.0 / 7.0; // a ring must lie on its edge, or the glow is drawn out into space
    float within = min(abs(place.y) / lastInAir, 1.0);
    float angle = mix(horizon, airEnd, within * within * mix(1.0, within, float(shell >= 1.0)));
    angle = mix(angle, pi, max(place.y - lastInAir, 0.0) / (1.0 - lastInAir));
    if (place.y < 0.0)
        angle = horizon * (1.0 + place.y);

    vec3 level = levelAlong(place.xz);
    ray = level * sin(angle) - eyeUp * cos(angle);
    // Below the horizon, where a trench may show it, the sky is as it is on the horizon.
    angle = max(angle, horizon);
    // From space, the rings far behind the planet and those beyond the air need no light.
    bool shows = dot(ray, inView.xyz) > inView.w && (shell >= 1.0 || (place.y > -0.3 && place.y < lastInAir));
    throughAir(level * sin(angle) - eyeUp * cos(angle), 1e9, shows ? 16 : 0, glow, clear);
    gl_Position = atInfinity(ray);
}
