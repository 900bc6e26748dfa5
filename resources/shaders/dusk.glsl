// What the sky's light on level ground is multiplied by for a surface, at that sine of the sun's elevation. Under a low
// sun the eye opens to the shade, and the glow on the horizon warms whatever faces it.
vec3 inDusk(float sine, float facingSun)
{
#ifdef AIR
    float dusk = smoothstep(-0.2, -0.1, sine) - smoothstep(0.04, 0.3, sine);
    float warmth = smoothstep(-0.12, 0.0, sine) * max(0.35 + facingSun, 0.0);
    return 1.0 + dusk * (0.9 + warmth * vec3(3.2, 1.7, 0.6));
#else
    return vec3(1.0);
#endif
}
