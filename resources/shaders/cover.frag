#include "exposure.glsl"

in vec3 inShape;
flat in vec3 sunlit;
flat in vec3 skylit;
flat in vec3 albedo;
flat in vec3 glow;
out vec4 pixel;

#ifdef STONES
in vec3 fromEye;

uniform sampler2D grainTexture;
uniform vec3 sun;
uniform vec3 eyeUp;

void main()
{
#ifndef CASTING
    vec3 grain = texture(grainTexture, inShape.xy * 0.3 + inShape.zz * vec2(0.21, -0.17)).rgb - 0.502;
    vec3 normal = normalize(normalize(cross(dFdx(fromEye), dFdy(fromEye))) + 0.55 * grain);
    vec3 color = albedo * (1.0 + 0.4 * grain.z) * min(0.72 + inShape.y, 1.0);
    vec3 light = sunlit * max(dot(normal, sun), 0.0) * 1.35 + (skylit + 0.1 * sunlit) * (0.75 + 0.35 * dot(normal, eyeUp));
    pixel = vec4(exposed(color * color * light + glow), 1.0);
#endif
}
#else
flat in vec2 sunFrom;

uniform sampler2DArray pictures; // see paintCoverPictures()

void main()
{
    vec4 texel = texture(pictures, inShape);
#ifndef CASTING
    vec3 color = mix(albedo, vec3(0.36, 0.29, 0.23), texel.b) * texel.r * 1.3;
    float direct = max(sunFrom.y + sunFrom.x * (texel.g - 0.5) * 1.3, 0.0);
    pixel = vec4(exposed(color * color * (sunlit * direct * 1.35 + skylit) + glow), 1.0);
#endif
    if (texel.a < 0.38)
        discard;
}
#endif
