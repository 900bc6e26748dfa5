#include "surface_inputs.glsl"

Material material()
{
    return plainMaterial(surfaceNormal());
}
