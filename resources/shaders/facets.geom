// Adds what only a whole triangle knows: which corner is which, for drawing edges, and its area or stretch.

#include "data.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

#define DIRECTION in
in Surface {
#include "varyings.glsl"
} corners[];
#define DIRECTION out
out Surface {
#include "varyings.glsl"
} vertex;

uniform vec2 textureSpan;
uniform sampler2D innerSides;

float heatOfTriangle()
{
#ifdef MODEL
    return 0.0;
#else
    vec3 a = corners[1].local - corners[0].local;
    vec3 b = corners[2].local - corners[0].local;
    float area = length(cross(a, b)) / 2.0;
#if defined(HEAT_AREA)
    return area;
#elif defined(HEAT_STRETCH)
    // The ratio of the axes of the ellipse that a small circle in the picture becomes.
    vec2 p = (corners[1].uv - corners[0].uv) * textureSpan;
    vec2 q = (corners[2].uv - corners[0].uv) * textureSpan;
    vec3 alongU = a * q.y - b * p.y;
    vec3 alongV = b * p.x - a * q.x;
    float mean = (dot(alongU, alongU) + dot(alongV, alongV)) / max(4.0 * area * abs(p.x * q.y - p.y * q.x), 1e-30);
    mean = clamp(mean, 1.0, 1000.0);
    return mean + sqrt(mean * mean - 1.0);
#else
    return 0.0;
#endif
#endif
}

void main()
{
    // An edge between two new vertices fades in with the morph; the others lie on edges of the level below.
    vec3 age = vec3(corners[0].edgeStrength.x, corners[1].edgeStrength.x, corners[2].edgeStrength.x);
    vec3 strength = max(age.yzx, age.zxy);
#ifdef POLYGONS
    // Component k is for the side opposite corner k.
    strength *= vec3(equal(int(fetch(innerSides, gl_PrimitiveIDIn).r) & ivec3(2, 4, 1), ivec3(0)));
#endif
    float heat = heatOfTriangle();
    for (int k = 0; k < 3; ++k) {
        vertex.viewPosition = corners[k].viewPosition;
        vertex.normal = corners[k].normal;
        vertex.corner = vec3(equal(ivec3(k), ivec3(0, 1, 2)));
        vertex.edgeStrength = strength;
        vertex.heat = heat + corners[k].heat;
#ifdef INSTANCED
        vertex.fade = corners[k].fade;
#endif
#ifdef MODEL
        vertex.tint = corners[k].tint;
        vertex.tangent = corners[k].tangent;
        for (int pair = 0; pair < 3; ++pair)
            vertex.mapUvs[pair] = corners[k].mapUvs[pair];
#else
        vertex.local = corners[k].local;
        vertex.uv = corners[k].uv;
        vertex.coveredUv = corners[k].coveredUv;
#endif
        gl_Position = gl_in[k].gl_Position;
        EmitVertex();
    }
}
