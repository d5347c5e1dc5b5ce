uniform sampler2D picture;
in vec4 v_colour;
in vec2 v_uv;
out vec4 result;

void main() {
    result = v_colour;
#if defined(PICTURE) && defined(SIGN)
    result *= texture(picture, v_uv, -0.7);  // a finer mipmap keeps small figures sharp
#elif defined(PICTURE)
    result *= texture(picture, v_uv);
#endif
#ifdef HALO
    float core = saturate(1.0 - length(v_uv * 2.0 - 1.0));
    core *= core;
    result.a *= core * (0.35 + 2.0 * core * core);
#endif
}
