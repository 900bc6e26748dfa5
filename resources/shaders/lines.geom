// Turns the first side of each triangle into a strip of some pixels' width. Core OpenGL has no wide lines.

layout(triangles) in;
layout(triangle_strip, max_vertices = 4) out;

#define DIRECTION in
in Surface {
#include "varyings.glsl"
} corners[];
noperspective out vec2 fromMiddle; // in pixels, along and across
flat out float halfLength;

uniform mat4 projection;
uniform vec2 viewport;
uniform float radius;

void main()
{
    // A little nearer than the surface that it lies on. A dot is wide, and the surface would cut into it.
    bool isDot = corners[0].viewPosition == corners[1].viewPosition;
    float nearer = 0.996 - (isDot ? min(6.0 * radius / (viewport.y * projection[1][1]), 0.05) : 0.0);
    vec4 ends[2] = vec4[](projection * vec4(corners[0].viewPosition * nearer, 1.0),
                          projection * vec4(corners[1].viewPosition * nearer, 1.0));
    if (min(ends[0].w, ends[1].w) <= 0.0)
        return;
    vec2 span = (ends[1].xy / ends[1].w - ends[0].xy / ends[0].w) * viewport / 2.0;
    vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0);
    for (int k = 0; k < 4; ++k) {
        vec2 side = vec2(k / 2, k % 2) * 2.0 - 1.0;
        vec2 offset = (along * side.x + vec2(-along.y, along.x) * side.y) * (radius + 2.0);
        halfLength = length(span) / 2.0;
        fromMiddle = side * (vec2(length(span) / 2.0, 0.0) + radius + 2.0);
        gl_Position = ends[k / 2] + vec4(offset * 2.0 / viewport * ends[k / 2].w, 0.0, 0.0);
        EmitVertex();
    }
}
