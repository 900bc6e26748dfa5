// A sphere's world map, or its decal over the plain colour.

#undef MODEL
#include "surface_inputs.glsl"
#include "filtering.glsl"

uniform sampler2D image; // premultiplied
uniform mat3 decalFrame;
uniform vec2 decalSpan;

const float pi = 3.14159265;

// The part of this pixel that lies inside the picture.
float decalCoverage(vec2 uv, vec2 footprint)
{
    vec2 inside = clamp((0.5 - abs(uv - 0.5)) / clamp(footprint, 1e-6, 0.1) + 0.5, 0.0, 1.0);
    return inside.x * inside.y;
}

#if defined(MORPHING) && defined(DECAL)
// A morphing sphere is mapped pixel by pixel: coordinates at its vertices would jump when the level changes.
vec4 texel()
{
    vec3 direction = vertex.local * decalFrame;
    float sine = max(length(direction.xy), 1e-12);
    vec2 uv = 0.5 + vec2(1.0, -1.0) * direction.xy / sine * atan(sine, direction.z) / decalSpan;
    return filtered(image, uv) * decalCoverage(uv, fwidth(uv));
}
#elif defined(MORPHING)
vec4 texel()
{
    vec3 direction = vertex.local;
    vec2 uv = vec2(0.5 + atan(direction.x, direction.z) / (2.0 * pi), atan(length(direction.xz), direction.y) / pi);
    // U jumps by a whole turn on the date line, which would pick the coarsest mipmap.
    vec4 steps = vec4(dFdx(uv), dFdy(uv));
    steps.xz -= round(steps.xz);
    return filtered(image, uv, steps.xy, steps.zw);
}
#elif defined(DECAL)
// With antialiasing, uv is extrapolated beyond a small triangle, and near the antipode could land in the picture.
vec4 texel()
{
    // On a sliver at the outline, Mesa 25 extrapolates even a centroid. Only then can a normal grow longer than 1.
    float isOnTriangle = step(length(vertex.normal), 1.02);
    return filtered(image, vertex.uv) * decalCoverage(vertex.coveredUv, fwidth(vertex.uv)) * isOnTriangle;
}
#else
vec4 texel()
{
    return filtered(image, vertex.uv);
}
#endif

Material material()
{
    Material surface = plainMaterial(surfaceNormal());
    vec4 picture = texel();
    surface.baseColor.rgb = picture.rgb + color * (1.0 - picture.a);
    surface.gloss *= 1.0 - 0.85 * picture.a; // a full highlight would wash the picture out
    return surface;
}
