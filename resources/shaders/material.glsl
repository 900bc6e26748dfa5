// A surface's fragment shader is three files: a material_*.glsl, which fills a Material; a lighting_*.glsl, which
// lights it; and a .frag, which makes the pixel. The terrain has three of its own, as its vertices hand on other things.

struct Material {
    vec4 baseColor; // linear, and not multiplied by alpha
    vec3 normal;
    float metallic;
    float roughness;
    float occlusion;
    float transmission;
    vec3 specular; // multiplies what a surface reflects where it is no metal
    vec3 emissive;
    // For the lightings that have a lamp's highlight, and no surroundings to reflect.
    float gloss;
    float shininess;
    float glaze; // how much it mirrors the sky at a glancing angle
};

struct Light {
    vec3 diffuse;
    vec3 added; // reflected and emitted
};

uniform vec3 color;
uniform float shininess;

Material plainMaterial(vec3 normal)
{
    return Material(vec4(color, 1.0), normal, 0.0, 0.5, 1.0, 0.0, vec3(1.0), vec3(0.0), 0.55, shininess, 0.0);
}
