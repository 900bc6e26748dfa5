// Adds what only a whole triangle knows: which corner is which, for drawing edges.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in Surface {
#include "varyings.glsl"
} corners[];
out Surface {
#include "varyings.glsl"
} vertex;

void main()
{
    // An edge between two new vertices fades in with the morph; the others lie on edges of the level below.
    vec3 age = vec3(corners[0].edgeStrength.x, corners[1].edgeStrength.x, corners[2].edgeStrength.x);
    for (int k = 0; k < 3; ++k) {
        vertex.viewPosition = corners[k].viewPosition;
        vertex.normal = corners[k].normal;
        vertex.local = corners[k].local;
        vertex.uv = corners[k].uv;
        vertex.coveredUv = corners[k].coveredUv;
        vertex.corner = vec3(equal(ivec3(k), ivec3(0, 1, 2)));
        vertex.edgeStrength = max(age.yzx, age.zxy);
        gl_Position = gl_in[k].gl_Position;
        EmitVertex();
    }
}
