// Writes only depth. What is partly clear leaves holes, which the shadow's blur turns into grey.

uniform float alphaCutoff;

void main()
{
#ifdef MASKED
    Material surface = material();
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)));
    if (surface.baseColor.a < alphaCutoff || (alphaCutoff == 0.0 && surface.baseColor.a * (1.0 - 0.7 * surface.transmission) < noise))
        discard;
#endif
}
