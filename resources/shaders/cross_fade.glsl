// Two levels of one instance share its pixels by a dither, so that one gives way to the other without a pop.
bool isFadedOut()
{
#ifdef INSTANCED
    float dither = fract(dot(floor(gl_FragCoord.xy), vec2(0.7549, 0.5698)));
    return dither < vertex.fade.x || dither >= vertex.fade.y;
#else
    return false;
#endif
}
