#undef MODEL

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 coarse;   // the place on the level below; w is 1 if that level has this vertex
layout(location = 2) in vec4 instance; // centre and morph

uniform mat4 view;
uniform mat4 projection;
uniform float radius;
uniform float newEdges;

#define DIRECTION out
out Surface {
#include "varyings.glsl"
} vertex;

void main()
{
    vertex.local = mix(coarse.xyz, position, instance.w);
    vertex.viewPosition = (view * vec4(instance.xyz + vertex.local * radius, 1.0)).xyz;
    // Left unnormalised, so that at morph 0 it interpolates exactly as on the level below.
    vertex.normal = mat3(view) * vertex.local;
    vertex.uv = vec2(0.0);
    vertex.coveredUv = vec2(0.0);
    vertex.corner = vec3(0.0);
    vertex.edgeStrength = vec3(max(coarse.w, max(instance.w, newEdges)));
    vertex.heat = 0.0;
    gl_Position = projection * vec4(vertex.viewPosition, 1.0);
}
