#define MODEL
#include "data.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 vertexColor;
layout(location = 4) in float openBefore;
layout(location = 5) in float openAfter;
layout(location = 6) in vec2 mapUvs[6]; // in the order of MapSlot
#ifdef INSTANCED
layout(location = 12) in vec4 placing; // centre and pose
layout(location = 13) in vec4 state;   // heading and fade

uniform mat4 view;
uniform float instanceRadius;
uniform int lastPose;
uniform int bonesOfPose;
#endif

uniform mat4 projection;
uniform mat3 uvTransforms[6];
uniform sampler2D influences;   // bone and weight
uniform sampler2D morphs;
uniform sampler2D bones;        // three rows each, into view space, or for instances into the unit sphere
uniform sampler2D morphWeights; // target and weight
uniform int influenceCount;
uniform int firstBone;
uniform int morphCount;
uniform int targetCount;
uniform int morphLayers;
uniform int vertexCount;
uniform int weightedBone;
uniform float openBlend;
uniform float bakeStrength;

#define DIRECTION out
out Surface {
#include "varyings.glsl"
} vertex;

// A blended surface is drawn in two passes, whose depths must be equal.
invariant gl_Position;

vec2 laidOn(int map)
{
    return (uvTransforms[map] * vec3(mapUvs[map], 1.0)).xy;
}

mat3x4 rowsOf(int bone)
{
    return mat3x4(fetch(bones, 3 * bone), fetch(bones, 3 * bone + 1), fetch(bones, 3 * bone + 2));
}

void main()
{
    int boneOffset = firstBone;
    int morphOffset = 0;
#ifdef INSTANCED
    int pose = min(int(placing.w), lastPose);
    boneOffset += pose * bonesOfPose;
    morphOffset = pose * morphCount;
#endif
    vec3 place = position;
    vec3 facing = normal;
    vec4 paint = vertexColor;
#ifdef MORPHED
    for (int k = 0; k < morphCount; ++k) {
        vec2 target = fetch(morphWeights, morphOffset + k).xy;
        if (int(target.x) >= targetCount)
            continue;
        int first = morphLayers * int(target.x) * vertexCount + gl_VertexID;
        place += target.y * fetch(morphs, first).xyz;
        facing += target.y * fetch(morphs, first + vertexCount).xyz;
        if (morphLayers > 2)
            paint.rgb += target.y * fetch(morphs, first + 2 * vertexCount).xyz;
    }
#endif
    vertex.heat = 0.0;
#ifdef SKINNED
    mat3x4 rows = mat3x4(0.0);
    for (int k = 0; k < influenceCount; ++k) {
        vec2 influence = fetch(influences, gl_VertexID * influenceCount + k).xy;
        rows += influence.y * rowsOf(boneOffset + int(influence.x));
        vertex.heat += int(influence.x) == weightedBone ? influence.y : 0.0;
    }
#else
    mat3x4 rows = rowsOf(boneOffset);
#endif
#ifdef INSTANCED
    vec2 heading = state.xy * instanceRadius;
    mat4 toWorld = mat4(heading.x, 0.0, -heading.y, 0.0, 0.0, instanceRadius, 0.0, 0.0,
                        heading.y, 0.0, heading.x, 0.0, placing.xyz, 1.0);
    rows = mat4(rows[0], rows[1], rows[2], vec4(0.0, 0.0, 0.0, 1.0)) * mat3x4(transpose(view * toWorld));
    vertex.fade = state.zw;
#endif
    vertex.viewPosition = vec4(place, 1.0) * rows;
    // Cofactors carry normals through uneven scale.
    mat3 turn = mat3(rows) / (length(rows[0].xyz) + length(rows[1].xyz) + length(rows[2].xyz));
    mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    float mirroring = dot(turn[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vertex.normal = normalize(facing * cofactors) * mirroring;
    vertex.tangent = vec4(tangent.xyz * turn, tangent.w * mirroring);
    for (int pair = 0; pair < 3; ++pair)
        vertex.mapUvs[pair] = vec4(laidOn(2 * pair), laidOn(2 * pair + 1));
    vertex.corner = vec3(0.0);
    vertex.edgeStrength = vec3(1.0);
    vertex.tint = vec4(1.0);
#ifdef VERTEX_COLORS
    vertex.tint = morphLayers > 2 ? clamp(paint, 0.0, 1.0) : paint;
#endif
#ifdef OCCLUDED
    vertex.tint.rgb *= mix(1.0, mix(openBefore, openAfter, openBlend), bakeStrength);
#endif
    gl_Position = projection * vec4(vertex.viewPosition, 1.0);
}
