// How much of a wide lamp is hidden from each point of the ground: little blur where the model touches, and more with
// its height.

in vec2 place;
out vec4 pixel;

uniform sampler2D shadowMap;
uniform mat4 squareToShadow; // to the map's coordinates and depth

const float spread = 0.16; // the tangent of the lamp's radius
const float widest = 0.06;

// One of `count` points that fill the unit disc evenly, turned differently for each texel.
vec2 inDisc(int tap, int count)
{
    float angle = 2.39996 * float(tap) + 6.28319 * fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)));
    return vec2(cos(angle), sin(angle)) * sqrt((float(tap) + 0.5) / float(count));
}

// The height of what lies between the ground and the lamp, or 0.
float heightAt(vec3 ground, vec2 offset)
{
    float depth = textureLod(shadowMap, ground.xy + offset, 0.0).r;
    return depth < 1.0 ? max(ground.z - depth, 0.004) : 0.0;
}

void main()
{
    vec3 ground = (squareToShadow * vec4(place.x, 0.0, place.y, 1.0)).xyz;
    vec2 blockers = vec2(0.0);
    for (int tap = 0; tap < 12; ++tap) {
        vec2 offset = inDisc(tap, 12);
        float height = heightAt(ground, offset * length(offset) * widest);
        blockers += vec2(height, float(height > 0.0));
    }
    float radius = clamp(spread * blockers.x / max(blockers.y, 1.0), 0.004, widest);
    float hidden = 0.0;
    for (int tap = 0; tap < 24; ++tap)
        hidden += float(heightAt(ground, inDisc(tap, 24) * radius) > 0.0);
    pixel = vec4(hidden / 24.0);
}
