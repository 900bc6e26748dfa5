#include "air.glsl"

uniform float pointSize;

out vec3 starlight;

float random(uint salt)
{
    uint bits = (uint(gl_VertexID) * 4u + salt) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca77u;
    bits = (bits ^ bits >> 13) * 0xc2b2ae3du;
    return float(bits >> 8) / 16777216.0;
}

void main()
{
    float y = 2.0 * random(0u) - 1.0;
    float turn = 6.2831853 * random(1u);
    vec3 ray = vec3(sqrt(1.0 - y * y) * vec2(cos(turn), sin(turn)), y).xzy;
    vec3 glow;
    vec3 clear;
    throughAir(ray, 1e9, 4, glow, clear);
    vec3 tint = mix(vec3(1.0, 0.85, 0.7), vec3(0.75, 0.85, 1.0), random(2u));
    starlight = tint * (0.16 + pow(random(3u), 10.0)) * clear * exp(-80.0 * max(glow.r, glow.b));
    gl_PointSize = pointSize;
    gl_Position = atInfinity(ray);
}
