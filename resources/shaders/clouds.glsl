// One layer of cloud: the weather, with billows of three sizes. Lengths are in the planet's radius.

uniform samplerCube weather;
uniform sampler3D billows;
uniform float cloudCover;
uniform float cloudHeight;
uniform float pixelAngle;
uniform mat3 cloudDrift; // from the planet to the clouds, which the wind has turned

// How far each size of billow goes before it repeats, in cloud heights. The layer cuts each at its own slant, so none does.
const vec3 billowPeriods = vec3(33.0, 4.3, 0.61);
const vec3 billowWeights = vec3(0.42, 0.5, 0.2);
const mat3 billowTurn = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);

// The weight of each size, where a pixel is that wide. Those that would only sparkle are left out.
vec3 billowsShown(float footprint)
{
    return billowWeights * (1.0 - smoothstep(0.025, 0.11, footprint / (cloudHeight * billowPeriods)));
}

// Above 0 there is cloud.
float weatherAt(vec3 point)
{
    return textureLod(weather, point, 0.0).r - mix(0.86, 0.2, cloudCover);
}

// The gradient and the value of the size that has that period.
vec4 billowAt(vec3 point, float period)
{
    return textureLod(billows, billowTurn * point / (cloudHeight * period), 0.0) - 0.502;
}

// Where the sun's ray to a point on the ground crosses the layer, among the clouds.
vec3 sunwardOf(vec3 up, float height, vec3 sun)
{
    float sine = dot(up, sun);
    return cloudDrift * normalize(up + sun * (cloudHeight - height) / sqrt(sine * sine + 2.0 * cloudHeight));
}

// The share of the sunlight that gets through.
float cloudShadow(vec3 point, vec2 shown)
{
    float density = weatherAt(point);
    vec2 periods = billowPeriods.xy;
    // It ends with the last size that shows. A software renderer leaves a loop early, though it skips no branch.
    do {
        density += shown.x * billowAt(point, periods.x).w;
        shown = vec2(shown.y, 0.0);
        periods = periods.yx;
    } while (shown.x > 0.0);
    return 1.0 - 0.7 * smoothstep(0.0, 0.16, density);
}
