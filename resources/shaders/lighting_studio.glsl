// Light from all around, by the split sum: the surroundings blurred for each roughness, times the share of them that
// GGX reflects. See ui/render/studio.h.

uniform samplerCube surroundings;
uniform sampler2D reflectance;
uniform vec3 harmonics[9];
uniform mat3 viewToWorld;
uniform float lastBlur;

vec3 diffuseLight(vec3 n)
{
    return harmonics[0] + harmonics[1] * n.x + harmonics[2] * n.y + harmonics[3] * n.z + harmonics[4] * (n.x * n.y) +
           harmonics[5] * (n.y * n.z) + harmonics[6] * (n.z * n.x) + harmonics[7] * (n.x * n.x - n.z * n.z) +
           harmonics[8] * (3.0 * n.y * n.y - 1.0);
}

Light shade(Material surface)
{
    vec3 toEye = -normalize(vertex.viewPosition);
    vec3 normal = surface.normal;
    // Where the mesh's normal turns far within a pixel, a sharp reflection would sparkle.
    vec3 turning = fwidth(normalize(vertex.normal));
    float roughness = clamp(surface.roughness + max(turning.x, max(turning.y, turning.z)), 0.0, 1.0);
    vec2 shares = textureLod(reflectance, vec2(abs(dot(normal, toEye)), roughness), 0.0).rg;

    vec3 headOn = mix(min(0.04 * surface.specular, 1.0), surface.baseColor.rgb, surface.metallic);
    float glancing = mix(min(max(surface.specular.r, max(surface.specular.g, surface.specular.b)) * 2.0, 1.0), 1.0, surface.metallic);
    vec3 once = headOn * shares.x + glancing * shares.y;
    // Light that meets several microfacets leaves in every direction. Without it, rough metal is too dark.
    float missing = 1.0 - shares.x - shares.y;
    vec3 mean = headOn + (glancing - headOn) / 21.0;
    vec3 often = once * mean * missing / (1.0 - mean * missing);

    // A rough surface's lobe leans towards the normal.
    vec3 mirrored = mix(reflect(-toEye, normal), normal, roughness * roughness * roughness * roughness);
    vec3 reflected = textureLod(surroundings, viewToWorld * mirrored, lastBlur * sqrt(roughness)).rgb;
    vec3 around = max(diffuseLight(viewToWorld * normal), 0.0);
    vec3 albedo = surface.baseColor.rgb * (1.0 - surface.metallic) * (1.0 - once - often);
    return Light(albedo * around * surface.occlusion,
                 (once * reflected + often * around) * surface.occlusion + surface.emissive);
}

// Khronos's PBR Neutral tone curve, under which a base colour shows as itself until it is bright.
vec3 displayed(vec3 light)
{
    const float knee = 0.76;
    float least = min(min(light.r, light.g), min(light.b, 0.08));
    light -= least * (1.0 - least / 0.16);
    float peak = max(max(light.r, light.g), max(light.b, knee));
    float shownPeak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return toSrgb(mix(vec3(shownPeak), light * (shownPeak / peak), 1.0 / (1.0 + 0.15 * (peak - shownPeak))));
}
