// A model's baked occlusion, as a grey.

#define MODEL
#include "surface_inputs.glsl"

uniform sampler2D occlusionMap;
uniform float occlusionStrength;

Material material()
{
    vec3 open = vertex.tint.rgb;
#ifdef OCCLUSION_MAP
    open *= mix(1.0, texture(occlusionMap, vertex.mapUvs[1].zw).r, occlusionStrength);
#endif
    Material surface = plainMaterial(surfaceNormal());
    surface.baseColor.rgb = pow(max(open, 0.0), vec3(2.2)); // half open shows as mid-grey
    return surface;
}
