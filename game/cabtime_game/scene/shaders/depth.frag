#ifdef CUTOUT
uniform sampler2DArray patterns;
in vec3 v_uv;
#endif

void main() {
#ifdef CUTOUT
    if (texture(patterns, v_uv).a < 0.5) discard;
#endif
}
