// A square, as a strip of four vertices.

uniform mat4 squareToClip;

out vec2 place; // from −1 to 1

void main()
{
    place = vec2(gl_VertexID / 2, gl_VertexID % 2) * 2.0 - 1.0;
    gl_Position = squareToClip * vec4(place.x, 0.0, place.y, 1.0);
}
