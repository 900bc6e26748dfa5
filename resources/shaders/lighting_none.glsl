Light shade(Material surface)
{
    return Light(surface.baseColor.rgb, vec3(0.0));
}

vec3 displayed(vec3 light)
{
    return toSrgb(light);
}
