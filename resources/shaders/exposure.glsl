// The planet works with squared sRGB as its linear light, which costs far less than the true curve.
vec3 exposed(vec3 light)
{
    return sqrt(light * 1.28 / (1.0 + 0.55 * light));
}
