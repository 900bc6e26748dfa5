// What every material but the terrain's starts from. Vectors are in view space.

#include "color.glsl"
#include "material.glsl"

#define DIRECTION in
in Surface {
#include "varyings.glsl"
} vertex;

// Of the triangle, towards the eye.
vec3 faceNormal()
{
    return normalize(cross(normalize(dFdx(vertex.viewPosition)), normalize(dFdy(vertex.viewPosition))));
}

// −1 where the mesh's normals point away from the side that is seen. Its winding does not say which that is, as models
// are wound either way.
float sideSeen()
{
#if (defined(MODEL) || defined(TWO_SIDED)) && !defined(FLAT)
    return dot(vertex.normal, cross(dFdx(vertex.viewPosition) * 1e3, dFdy(vertex.viewPosition) * 1e3)) < 0.0 ? -1.0 : 1.0;
#else
    return 1.0;
#endif
}

vec3 surfaceNormal()
{
#ifdef FLAT
    return faceNormal();
#else
    return normalize(vertex.normal) * sideSeen();
#endif
}
