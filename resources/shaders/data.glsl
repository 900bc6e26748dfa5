// An element of an array that is folded into a texture.
vec4 fetch(sampler2D array, int index)
{
    int width = textureSize(array, 0).x;
    return texelFetch(array, ivec2(index % width, index / width), 0);
}
