// The mean of an image over a pixel's footprint: up to 16 mipmapped taps along its longer axis. The driver's own
// anisotropic filter is not used, because Mesa 22's software one visits every texel of a footprint, and so stalls for
// minutes on a triangle that is seen edge on.
vec4 filtered(sampler2D image, vec2 uv, vec2 uvPerX, vec2 uvPerY)
{
    vec2 size = vec2(textureSize(image, 0));
    // Bounded, so that fourth powers stay finite.
    vec2 across = clamp(uvPerX * size, -1e8, 1e8);
    vec2 down = clamp(uvPerY * size, -1e8, 1e8);

    // The footprint is an ellipse, whose squared axes are the eigenvalues of this symmetric matrix.
    vec2 diagonal = across * across + down * down;
    float skew = across.x * across.y + down.x * down.y;
    float lean = (diagonal.x - diagonal.y) / 2.0;
    float spread = length(vec2(lean, skew));
    float mean = (diagonal.x + diagonal.y) / 2.0;
    float longer = sqrt(mean + spread);
    float shorter = sqrt(max(mean - spread, 1.0));
    vec2 axis = normalize(lean >= 0.0 ? vec2(spread + lean + 1e-12, skew) : vec2(skew, spread - lean + 1e-12));

    float taps = clamp(ceil(longer / shorter - 0.25), 1.0, 16.0);
    float level = log2(max(longer / taps, shorter));
    vec2 stride = axis * (longer / taps) / size;
    vec4 sum = vec4(0.0);
    for (float tap = 0.5; tap < taps; ++tap)
        sum += textureLod(image, uv + (tap - taps / 2.0) * stride, level);
    return sum / taps;
}

vec4 filtered(sampler2D image, vec2 uv)
{
    return filtered(image, uv, dFdx(uv), dFdy(uv));
}
