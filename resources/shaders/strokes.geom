// Turns each side of a triangle into a strip of some pixels' width, which lies on the triangle where it is over it.

#include "data.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 18) out;

#define DIRECTION in
in Surface {
#include "varyings.glsl"
} corners[];
noperspective out vec2 fromMiddle; // in pixels, along and across
flat out float halfLength;
flat out vec4 ink;

uniform mat4 projection;
uniform vec2 viewport;
uniform float halfWidth;
uniform vec3 inks[10]; // the plain one, and then those of the kinds
uniform sampler2D innerSides;
uniform sampler2D sideKinds;

vec4 inkOfSide(int side)
{
    float opacity = max(corners[side].edgeStrength.x, corners[(side + 1) % 3].edgeStrength.x);
#ifdef POLYGONS
    opacity *= float((int(fetch(innerSides, gl_PrimitiveIDIn).r) >> side & 1) == 0);
#endif
#ifdef SIDE_KINDS
    int kind = int(fetch(sideKinds, gl_PrimitiveIDIn)[side]);
    return vec4(inks[kind < 0 ? 0 : 1 + kind % 9], kind < -1 ? 0.0 : opacity);
#else
    return vec4(inks[0], opacity);
#endif
}

void main()
{
    vec3 points[3]; // in pixels, and depth
    for (int k = 0; k < 3; ++k) {
        // A little nearer than the surface.
        vec4 clip = projection * vec4(corners[k].viewPosition * 0.998, 1.0);
        if (clip.w <= 0.0)
            return;
        points[k] = clip.xyz / clip.w * vec3(viewport / 2.0, 1.0);
    }
    vec3 plane = cross(points[1] - points[0], points[2] - points[0]);
    vec2 slope = abs(plane.z) > 1e-9 ? -plane.xy / plane.z : vec2(0.0);
    float deepest = max(points[0].z, max(points[1].z, points[2].z)) - min(points[0].z, min(points[1].z, points[2].z));
    float reach = halfWidth + 0.5;
    for (int side = 0; side < 3; ++side) {
        vec4 sideInk = inkOfSide(side);
        if (sideInk.a <= 0.0)
            continue;
        vec3 ends[2] = vec3[](points[side], points[(side + 1) % 3]);
        vec2 span = ends[1].xy - ends[0].xy;
        vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
        vec2 across = vec2(-along.y, along.x);
        for (int k = 0; k < 6; ++k) {
            vec2 corner = vec2(k % 2 * 2 - 1, k / 2 - 1);
            vec3 end = ends[k % 2];
            vec2 offset = (along * corner.x + across * corner.y) * reach;
            // A face that is seen edge on is steep without limit, but is no deeper than it is.
            float depth = end.z + corner.x * (ends[1].z - ends[0].z) * min(reach / max(length(span), 1e-3), 1.0) +
                          clamp(dot(slope, across) * corner.y * reach, -deepest, 0.0);
            halfLength = length(span) / 2.0;
            fromMiddle = corner * (vec2(length(span) / 2.0, 0.0) + reach);
            ink = sideInk;
            gl_Position = vec4((end.xy + offset) * 2.0 / viewport, depth, 1.0);
            EmitVertex();
        }
        EndPrimitive();
    }
}
