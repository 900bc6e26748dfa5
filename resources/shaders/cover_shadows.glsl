// The shadows of plants and stones; see CoverShadows.

#ifdef COVER_SHADOWS
uniform sampler2DShadow coverDepths;
uniform mat4 toCoverShadows;

// The share of the sunlight that reaches a place, which is given from the eye.
float pastCover(vec3 place)
{
    const float ratio = 16.0;
    vec3 at = (toCoverShadows * vec4(place, 1.0)).xyz;
    float off = max(abs(at.x), abs(at.y));
    float far = step(0.99, off);
    at.xy *= mix(1.0, 1.0 / ratio, far);
    float lit = textureLod(coverDepths, vec3(at.x * 0.25 + 0.25 + 0.5 * far, at.yz * 0.5 + 0.5), 0.0);
    return mix(lit, 1.0, smoothstep(0.7 * ratio, 0.98 * ratio, max(off, 2.0 * ratio * abs(at.z) / 1.9)));
}
#else
float pastCover(vec3 place)
{
    return 1.0;
}
#endif
