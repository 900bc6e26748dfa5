#include "exposure.glsl"

in vec3 inPicture;
flat in vec3 sunlit;
flat in vec3 skylit;
flat in vec3 albedo;
flat in vec3 glow;
flat in vec2 sunFrom;
out vec4 pixel;

uniform sampler2DArray pictures; // see paintCoverPictures()

void main()
{
    vec4 texel = texture(pictures, inPicture);
    vec3 color = mix(albedo, vec3(0.36, 0.29, 0.23), texel.b) * texel.r * 1.3;
    float direct = max(sunFrom.y + sunFrom.x * (texel.g - 0.5) * 1.3, 0.0);
    pixel = vec4(exposed(color * color * (sunlit * direct * 1.35 + skylit) + glow), 1.0);
    if (texel.a < 0.38)
        discard;
}
