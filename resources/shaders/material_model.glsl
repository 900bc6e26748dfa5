// glTF's metallic-roughness material.

#define MODEL
#include "surface_inputs.glsl"
#include "filtering.glsl"

uniform sampler2D baseColorMap; // premultiplied
uniform sampler2D metalRoughnessMap;
uniform sampler2D normalMap;
uniform sampler2D occlusionMap;
uniform sampler2D emissionMap;
uniform sampler2D specularMap;
uniform float opacity;
uniform float metalness;
uniform float roughness;
uniform float normalScale;
uniform float occlusionStrength;
uniform float transmission;
uniform vec3 emission;
uniform vec3 specular;

vec3 unitAcross(vec3 direction, vec3 normal)
{
    vec3 across = direction - normal * dot(direction, normal);
    return across * inversesqrt(max(dot(across, across), 1e-30));
}

// The directions of the normal map's red, green and blue.
mat3 tangentFrame(vec3 normal, vec2 uv)
{
#ifdef TANGENTS
    vec3 tangent = unitAcross(vertex.tangent.xyz, normal);
    return mat3(tangent, cross(normal, tangent) * sign(vertex.tangent.w * dot(vertex.normal, normal)), normal);
#else
    // Where U rises, and where V falls: solved from how the position and the coordinates change across the pixel.
    vec3 perX = dFdx(vertex.viewPosition) * 1e3;
    vec3 perY = dFdy(vertex.viewPosition) * 1e3;
    vec2 uvPerX = dFdx(uv) * 1e3;
    vec2 uvPerY = dFdy(uv) * 1e3;
    float turn = sign(uvPerX.x * uvPerY.y - uvPerX.y * uvPerY.x);
    return mat3(unitAcross((perX * uvPerY.y - perY * uvPerX.y) * turn, normal),
                unitAcross((perX * uvPerY.x - perY * uvPerX.x) * turn, normal), normal);
#endif
}

vec3 mappedNormal(vec3 normal, vec2 uv)
{
    vec3 stored = texture(normalMap, uv).rgb * 2.0 - 1.0;
    // From behind, a bump is a dent.
    stored.xy *= normalScale * (dot(vertex.normal, normal) < 0.0 ? -1.0 : 1.0);
    return normalize(tangentFrame(normal, uv) * stored);
}

Material material()
{
    Material surface = plainMaterial(surfaceNormal());
    surface.baseColor = vec4(color, opacity) * vertex.tint;
    surface.metallic = metalness;
    surface.roughness = roughness;
    surface.transmission = transmission;
    surface.specular = specular;
    surface.emissive = emission;
    surface.gloss = 0.22 * min(vertex.tint.r, min(vertex.tint.g, vertex.tint.b));
#ifdef BASE_COLOR_MAP
    vec4 picture = filtered(baseColorMap, vertex.mapUvs[0].xy);
    surface.baseColor *= vec4(picture.rgb / max(picture.a, 0.004), picture.a);
    surface.gloss *= 0.4;
#endif
#ifdef METAL_ROUGHNESS_MAP
    vec4 finish = texture(metalRoughnessMap, vertex.mapUvs[0].zw);
    surface.roughness *= finish.g;
    surface.metallic *= finish.b;
    surface.gloss *= 4.0 * (1.0 - surface.roughness);
#endif
#ifdef NORMAL_MAP
    surface.normal = mappedNormal(surface.normal, vertex.mapUvs[1].xy);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusionMap, vertex.mapUvs[1].zw).r, occlusionStrength);
#endif
#ifdef EMISSION_MAP
    surface.emissive *= texture(emissionMap, vertex.mapUvs[2].xy).rgb;
#endif
#ifdef SPECULAR_MAP
    surface.specular *= texture(specularMap, vertex.mapUvs[2].zw).rgb;
#endif
    return surface;
}
