in vec3 starlight;
out vec4 pixel;

void main()
{
    vec2 offset = 2.0 * gl_PointCoord - 1.0;
    float shape = max(1.0 - dot(offset, offset), 0.0);
    pixel = vec4(starlight * shape * shape, 0.0);
}
