#include "color.glsl"
#include "filtering.glsl"
#include "wires.glsl"

in Surface {
#include "varyings.glsl"
} vertex;
out vec4 pixel;

uniform vec3 color;      // linear
uniform vec4 background; // sRGB
uniform float shininess;
uniform sampler2D image; // premultiplied
uniform sampler2D occlusionImage;
uniform float occlusionStrength;
uniform mat3 decalFrame;
uniform vec2 decalSpan;
uniform vec3 heatColors[5];
uniform vec2 heatRange;

const float pi = 3.14159265;
const vec3 keyLight = normalize(vec3(-0.5, 0.55, 0.7));
const vec3 fillLight = normalize(vec3(0.75, -0.2, 0.45));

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
    return filtered(image, vertex.uv) * decalCoverage(vertex.coveredUv, fwidth(vertex.uv));
}
#else
vec4 texel()
{
    return filtered(image, vertex.uv);
}
#endif

vec3 heatColor()
{
#ifdef HEAT_DISTANCE
    float value = abs(1.0 - length(vertex.local));
#else
    float value = vertex.heat;
#endif
    float along = 4.0 * clamp((value - heatRange.x) / (heatRange.y - heatRange.x), 0.0, 1.0);
    vec3 result = heatColors[0];
    for (int stop = 1; stop < 5; ++stop)
        result = mix(result, heatColors[stop], clamp(along - float(stop - 1), 0.0, 1.0));
    return result;
}

void main()
{
#ifdef FLAT
    vec3 normal = normalize(cross(normalize(dFdx(vertex.viewPosition)), normalize(dFdy(vertex.viewPosition))));
#else
    vec3 normal = normalize(vertex.normal);
#endif
    vec3 albedo = color;
    float gloss = 0.55;
#ifdef MODEL
    // The side that is seen is lit. Its winding does not say which that is, as models are wound either way.
    vec3 facing = cross(dFdx(vertex.viewPosition) * 1e3, dFdy(vertex.viewPosition) * 1e3);
    normal *= dot(normal, facing) < 0.0 ? -1.0 : 1.0;
    vec3 tint = vertex.tint;
#ifdef OCCLUSION_IMAGE
    tint *= mix(1.0, texture(occlusionImage, vertex.occlusionUv).r, occlusionStrength);
#endif
    albedo *= tint;
    gloss = 0.22 * min(tint.r, min(tint.g, tint.b));
#endif
#if defined(TEXTURED) && defined(MODEL)
    vec4 picture = texel();
#ifdef CUTOUT
    if (picture.a < 0.5)
        discard;
#endif
    albedo *= picture.rgb / max(picture.a, 0.004);
    gloss *= 0.4;
#elif defined(TEXTURED)
    vec4 picture = texel();
    albedo = picture.rgb + color * (1.0 - picture.a);
    gloss *= 1.0 - 0.85 * picture.a; // a full highlight would wash the picture out
#endif

    float key = max(dot(normal, keyLight), 0.0);
#ifdef FLAT
    key *= 0.25 + 0.9 * key * key; // a steeper falloff tells neighbouring faces apart
#endif
    vec3 light = vec3(0.92, 0.89, 0.84) * key + vec3(0.13, 0.15, 0.19) * max(dot(normal, fillLight), 0.0) +
                 (0.09 + 0.03 * normal.y);
#ifdef HEAT
    // Barely lit, so that the colours can be read against the legend.
    albedo = heatColor();
    light = 0.72 + 0.28 * light;
    gloss = 0.0;
#endif
#ifdef MODEL
    light += 0.1; // a model has more to show on its shaded side than a sphere
#endif
#ifdef OCCLUSION_ALONE
    albedo = pow(max(tint, 0.0), vec3(2.2)); // half open shows as mid-grey
    light = vec3(1.0);
    gloss = 0.0;
#endif
#ifdef WIREFRAME
    vec4 shown = background;
    vec3 wire = toSrgb(albedo * (0.5 + 1.2 * light) + 0.03);
#else
    vec3 lit = albedo * light;
#ifndef FLAT
    vec3 halfway = normalize(keyLight - normalize(vertex.viewPosition));
    lit += gloss * key * pow(max(dot(normal, halfway), 1e-6), shininess);
#endif
    vec4 shown = vec4(toSrgb(lit), 1.0);
    vec3 wire = dot(albedo, vec3(0.3, 0.6, 0.1)) > 0.03 ? shown.rgb * 0.3 : shown.rgb + 0.3;
#endif

#ifdef WIRES
    shown = mix(shown, vec4(wire, 1.0), wireCoverage(vertex.corner, vertex.edgeStrength));
#endif
    pixel = shown;
}
