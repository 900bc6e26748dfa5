// The members of the block that the stages hand on for one vertex.
vec3 viewPosition;
vec3 normal;
vec3 local;
vec2 uv;
centroid vec2 coveredUv;
vec3 corner;
vec3 edgeStrength;
float heat;
#ifdef MODEL
vec3 tint;
#endif
#ifdef OCCLUSION_IMAGE
vec2 occlusionUv;
#endif
