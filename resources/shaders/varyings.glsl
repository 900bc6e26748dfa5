// The members of the block that the stages hand on for one vertex. DIRECTION is `in` or `out`.
vec3 viewPosition;
vec3 normal;
vec3 corner;
vec3 edgeStrength;
float heat;
#ifdef INSTANCED
flat DIRECTION vec2 fade;
#endif
#ifdef MODEL
vec4 tint;
vec4 tangent;
vec4 mapUvs[3]; // two maps in each
#else
vec3 local;
vec2 uv;
centroid DIRECTION vec2 coveredUv;
#endif
#undef DIRECTION
