// The sun and the sky.

in vec3 sunlight;

uniform vec3 sun;

Light shade(Material surface)
{
    vec3 toEye = -normalize(fromEye.xyz);
    float direct = max(dot(surface.normal, sun), 0.0);
    vec3 ambient = vec3(0.03, 0.034, 0.045);
#ifdef AIR
    vec3 skylight = vec3(0.13, 0.19, 0.3) * smoothstep(-0.15, 0.35, dot(up, sun));
    ambient += skylight;
#endif
    float glint = pow(max(dot(surface.normal, normalize(sun + toEye)), 1e-6), surface.shininess);
    glint *= 0.35 + glint * glint * glint;
    Light light = Light(surface.baseColor.rgb * (sunlight * direct * 1.35 + ambient),
                        sunlight * vec3(1.0, 0.93, 0.72) * surface.gloss * glint * min(8.0 * direct, 1.0));
#ifdef AIR
    float glancing = 1.0 - clamp(dot(surface.normal, toEye), 0.0, 1.0);
    float mirrored = surface.glaze * glancing * glancing * glancing * glancing * glancing;
    light = Light(light.diffuse * (1.0 - mirrored), mix(light.added, skylight * 2.2, mirrored));
#endif
    return light;
}
