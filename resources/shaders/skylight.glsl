const vec3 starlight = vec3(0.03, 0.034, 0.045);

// What the whole sky sheds on the ground, for that sine of the sun's elevation.
vec3 skylightAt(float sine)
{
#ifdef AIR
    return vec3(0.13, 0.19, 0.3) * smoothstep(-0.15, 0.35, sine);
#else
    return vec3(0.0);
#endif
}
