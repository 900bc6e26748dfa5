// A key light and a fill that move with the camera, and Blinn's highlight.

uniform float evenLight; // the share that falls alike on every face
uniform float extraLight;

const vec3 keyLight = normalize(vec3(-0.5, 0.55, 0.7));
const vec3 fillLight = normalize(vec3(0.75, -0.2, 0.45));

Light shade(Material surface)
{
    float key = max(dot(surface.normal, keyLight), 0.0);
    vec3 added = surface.emissive;
#ifdef FLAT
    key *= 0.25 + 0.9 * key * key; // a steeper falloff tells neighbouring faces apart
#else
    vec3 halfway = normalize(keyLight - normalize(vertex.viewPosition));
    added += surface.specular * (surface.gloss * surface.occlusion * key * pow(max(dot(surface.normal, halfway), 1e-6), surface.shininess));
#endif
    vec3 light = vec3(0.92, 0.89, 0.84) * key + vec3(0.13, 0.15, 0.19) * max(dot(surface.normal, fillLight), 0.0) +
                 (0.09 + 0.03 * surface.normal.y);
    return Light(surface.baseColor.rgb * surface.occlusion * (mix(light, vec3(1.0), evenLight) + extraLight), added);
}

vec3 displayed(vec3 light)
{
    return toSrgb(light);
}
