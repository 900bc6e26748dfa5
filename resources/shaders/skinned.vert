#include "data.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 vertexColor;
layout(location = 4) in float openBefore;
layout(location = 5) in float openAfter;
layout(location = 6) in vec2 occlusionUv;

uniform mat4 projection;
uniform mat3 uvTransform;
uniform sampler2D influences;   // bone and weight
uniform sampler2D morphs;
uniform sampler2D bones;        // three rows each, into view space
uniform sampler2D morphWeights; // target and weight
uniform int influenceCount;
uniform int morphCount;
uniform int morphLayers;
uniform int vertexCount;
uniform int weightedBone;
uniform float openBlend;
uniform float occlusionStrength;

out Surface {
#include "varyings.glsl"
} vertex;

mat3x4 rowsOf(int bone)
{
    return mat3x4(fetch(bones, 3 * bone), fetch(bones, 3 * bone + 1), fetch(bones, 3 * bone + 2));
}

void main()
{
    vec3 place = position;
    vec3 facing = normal;
    vec3 paint = vertexColor;
#ifdef MORPHED
    for (int k = 0; k < morphCount; ++k) {
        vec2 target = fetch(morphWeights, k).xy;
        int first = morphLayers * int(target.x) * vertexCount + gl_VertexID;
        place += target.y * fetch(morphs, first).xyz;
        facing += target.y * fetch(morphs, first + vertexCount).xyz;
        if (morphLayers > 2)
            paint += target.y * fetch(morphs, first + 2 * vertexCount).xyz;
    }
#endif
    vertex.heat = 0.0;
#ifdef SKINNED
    mat3x4 rows = mat3x4(0.0);
    for (int k = 0; k < influenceCount; ++k) {
        vec2 influence = fetch(influences, gl_VertexID * influenceCount + k).xy;
        rows += influence.y * rowsOf(int(influence.x));
        vertex.heat += int(influence.x) == weightedBone ? influence.y : 0.0;
    }
#else
    mat3x4 rows = rowsOf(0);
#endif
    vertex.viewPosition = vec4(place, 1.0) * rows;
    // Cofactors carry normals through uneven scale. Their sign is left to the pixels, which light either side.
    mat3 turn = mat3(rows) / (length(rows[0].xyz) + length(rows[1].xyz) + length(rows[2].xyz));
    vertex.normal = normalize(facing * mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1])));
    vertex.local = position;
    vertex.uv = (uvTransform * vec3(uv, 1.0)).xy;
    vertex.coveredUv = vertex.uv;
    vertex.corner = vec3(0.0);
    vertex.edgeStrength = vec3(1.0);
    vertex.tint = vec3(1.0);
#ifdef VERTEX_COLORS
    vertex.tint = morphLayers > 2 ? clamp(paint, 0.0, 1.0) : paint;
#endif
#ifdef OCCLUDED
    vertex.tint *= mix(1.0, mix(openBefore, openAfter, openBlend), occlusionStrength);
#endif
#ifdef OCCLUSION_IMAGE
    vertex.occlusionUv = occlusionUv;
#endif
    gl_Position = projection * vec4(vertex.viewPosition, 1.0);
}
