// Sunlight scattered by air that thins with height. Lengths are in the planet's radius.

uniform mat4 projection; // with the camera's rotation
uniform vec3 eyeUp;
uniform float eyeHeight;
uniform vec3 sun;
uniform float airHeight;

// What one upright column of air takes out of red, green and blue.
uniform vec3 rayleigh;
const float mie = 0.02;

uniform sampler2D airTable; // see makeAirTable()
uniform float adaptation;   // how much the eye has opened to a low sun

// Where the first table has that height, and that sine of the sun's elevation.
vec2 inAirTable(float height, float sine)
{
    vec2 share = vec2(0.5 + 0.5 * sign(sine) * sqrt(abs(sine)), sqrt(clamp(height / (7.0 * airHeight), 0.0, 1.0)));
    return (share * vec2(63.0, 11.0) + 0.5) / vec2(64.0, 25.0);
}

float densityAt(float height)
{
    // It reaches 0 at the top, where a step would show as a ring.
    return max(exp(-max(height, 0.0) / airHeight) - exp(-7.0), 0.0);
}

// The light that the air adds along a ray, and the share of what lies behind that gets through.
void throughAir(vec3 ray, float reach, int steps, out vec3 glow, out vec3 clear)
{
    glow = vec3(0.0);
    clear = vec3(1.0);
#ifdef AIR
    // Distances are counted from where the ray passes nearest the centre.
    vec3 eye = eyeUp * (1.0 + eyeHeight);
    float atEye = dot(eye, ray);
    vec3 nearest = cross(ray, cross(eye, ray));
    float top = 1.0 + 7.0 * airHeight;
    float halfChord = sqrt(max(top * top - dot(nearest, nearest), 0.0));
    float start = max(atEye, -halfChord);
    float stride = max(min(atEye + reach, halfChord) - start, 0.0) / float(max(steps, 1));

    float towards = dot(ray, sun);
    float halo = inversesqrt(1.58 - 1.52 * towards);
    vec3 scattered = (rayleigh * 0.75 * (1.0 + towards * towards) + mie * (0.7 + 0.07 * halo * halo * halo)) / (rayleigh + mie);
    vec3 from = nearest + ray * start;
    float fromHeight = max(length(from) - 1.0, 0.0);
    float fromDensity = densityAt(fromHeight);
    for (int k = 0; k < steps; ++k) {
        vec3 to = from + ray * stride;
        float toHeight = max(length(to) - 1.0, 0.0);
        float toDensity = densityAt(toHeight);
        // The mean density is exact if the height changes evenly.
        float climb = (toHeight - fromHeight) / airHeight;
        float middling = (fromDensity + toDensity) / 2.0;
        float mean = abs(climb) > 0.05 ? (fromDensity - toDensity) / climb : middling;
        vec3 kept = exp(-(rayleigh + mie) * mean * stride / airHeight);
        vec3 middle = normalize(from * fromDensity + to * toDensity + eyeUp * 1e-9);
        vec2 entry = inAirTable(-airHeight * log(max(mean, 1e-4)), dot(middle, sun));
        vec3 again = textureLod(airTable, entry + vec2(0.0, 12.0 / 25.0), 0.0).rgb;
        glow += clear * (1.0 - kept) * (textureLod(airTable, entry, 0.0).rgb * scattered + again);
        clear *= kept;
        from = to;
        fromHeight = toHeight;
        fromDensity = toDensity;
    }
    glow *= 0.9 * adaptation;
#endif
}

// The same on the way to something that lies at `place` from the eye.
void hazeBefore(vec3 place, int steps, out vec3 glow, out vec3 clear)
{
    throughAir(normalize(place), length(place), steps, glow, clear);
#ifdef AIR
    // From inside the air the haze must match the sky. From space, as much would hide the land.
    glow *= mix(0.7, 0.17 + 0.55 * (1.0 - clear.b) * (1.0 - clear.b), smoothstep(0.0, 3.0 * airHeight, eyeHeight));
#endif
}

// `sine` is that of the sun's elevation there.
vec3 sunlightAt(float height, float sine)
{
#ifdef AIR
    return textureLod(airTable, inAirTable(height, sine), 0.0).rgb * vec3(1.24, 1.32, 1.38) * adaptation;
#else
    return vec3(smoothstep(-0.08, 0.0, sine));
#endif
}

// What the whole sky and the stars shed on level ground. Light from the land around makes it paler.
vec3 skylightAt(float sine)
{
#ifdef AIR
    vec3 sky = textureLod(airTable, vec2(inAirTable(0.0, sine).x, 1.0), 0.0).rgb * adaptation;
    return vec3(0.004, 0.0055, 0.01) + 0.5 * sky + 0.55 * sky.g;
#else
    return vec3(0.03, 0.034, 0.045);
#endif
}

// A level unit vector at the eye, for the cosine and the sine of a bearing.
vec3 levelAlong(vec2 bearing)
{
    vec3 side = normalize(cross(eyeUp, abs(eyeUp.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    return side * bearing.x + cross(side, eyeUp) * bearing.y;
}

// Far behind everything, and never clipped.
vec4 atInfinity(vec3 direction)
{
    vec4 clip = projection * vec4(direction, 0.0);
    return vec4(clip.xy, clip.w * 0.99999, clip.w);
}
