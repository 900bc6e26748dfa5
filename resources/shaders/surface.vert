#undef MODEL

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

uniform mat4 modelView;
uniform mat4 projection;

#define DIRECTION out
out Surface {
#include "varyings.glsl"
} vertex;

void main()
{
    vertex.viewPosition = (modelView * vec4(position, 1.0)).xyz;
    vertex.normal = mat3(modelView) * normal;
    vertex.local = position;
    vertex.uv = uv;
    vertex.coveredUv = uv;
    vertex.corner = vec3(0.0);
    vertex.edgeStrength = vec3(1.0);
    vertex.heat = 0.0;
    gl_Position = projection * vec4(vertex.viewPosition, 1.0);
}
