// Sunlight scattered once by air that thins with height. Lengths are in the planet's radius.

uniform mat4 projection; // with the camera's rotation
uniform vec3 eyeUp;
uniform float eyeHeight;
uniform vec3 sun;
uniform float airHeight;

// What one upright column of the Earth's air takes out of red, green and blue.
const vec3 rayleigh = vec3(0.046, 0.108, 0.265);
const float mie = 0.02;

// How many such columns lie towards a sun at that sine of its elevation. An approximation of Chapman's function.
float airMass(float sine)
{
    float level = sqrt(1.57 / airHeight);
    return level / (1.0 + max(sine, 0.0) * (level - 1.0)) * exp(clamp(-sine * level * 0.9, 0.0, 8.0));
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
        // Half the true depth stands in for light that is scattered again.
        float sine = dot(normalize(from * fromDensity + to * toDensity + eyeUp * 1e-9), sun);
        vec3 sunlight = exp(-(rayleigh + mie) * 0.5 * middling * airMass(sine)) * smoothstep(-3.0, -0.5, sine * inversesqrt(airHeight));
        glow += clear * (1.0 - kept) * sunlight;
        clear *= kept;
        from = to;
        fromHeight = toHeight;
        fromDensity = toDensity;
    }
    glow *= scattered;
#endif
}

// The same on the way to something that lies at `place` from the eye.
void hazeBefore(vec3 place, int steps, out vec3 glow, out vec3 clear)
{
    throughAir(normalize(place), length(place), steps, glow, clear);
#ifdef AIR
    // From inside the air the haze must match the sky. From space, as much would hide the land.
    glow *= mix(0.85, 0.22 + 0.63 * (1.0 - clear.b) * (1.0 - clear.b), smoothstep(0.0, 3.0 * airHeight, eyeHeight));
#endif
}

// `sine` is that of the sun's elevation there.
vec3 sunlightAt(float height, float sine)
{
    vec3 light = vec3(smoothstep(-0.08, 0.0, sine));
#ifdef AIR
    light *= exp(-(rayleigh + mie) * 0.5 * densityAt(height) * airMass(sine));
#endif
    return light;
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
