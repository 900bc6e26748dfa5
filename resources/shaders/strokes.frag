noperspective in vec2 fromMiddle;
flat in float halfLength;
flat in vec4 ink; // sRGB
out vec4 pixel;

uniform float halfWidth;
uniform float dashLength;

void main()
{
    float outside = length(vec2(max(abs(fromMiddle.x) - halfLength, 0.0), fromMiddle.y)) - halfWidth;
    float coverage = clamp(0.5 - outside, 0.0, min(2.0 * halfWidth, 1.0));
#ifdef DASHED
    // A dash is centred on the edge, so it is the same from either end.
    float fromDash = abs(mod(fromMiddle.x + dashLength, 2.0 * dashLength) - dashLength);
    coverage *= clamp(0.5 + dashLength / 2.0 - fromDash, 0.0, 1.0);
#endif
    // Both triangles of an edge draw it, and this twice over is the coverage.
    pixel = vec4(ink.rgb, 1.0 - sqrt(1.0 - coverage * ink.a));
}
