// Triangles that have only just been split count as their parents, which are larger by this share.
uniform float unsplitGrowth;

// How much of this pixel the triangle's edges cover. `corner` is barycentric.
float wireCoverage(vec3 corner, vec3 strength)
{
    vec3 dx = dFdx(corner);
    vec3 dy = dFdy(corner);
    vec3 height = inversesqrt(dx * dx + dy * dy + 1e-20);
    vec3 coverage = clamp(1.1 - corner * height, 0.0, 1.0) * strength;
    // Lines fade as triangles shrink, so that a dense mesh does not turn solid.
    float size = max(height.x, max(height.y, height.z)) * (1.0 + unsplitGrowth);
    return max(coverage.x, max(coverage.y, coverage.z)) * clamp(0.3 + size / 9.0, 0.0, 1.0);
}
