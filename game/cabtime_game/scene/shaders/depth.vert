uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
#ifdef CUTOUT
in vec3 pattern;
in vec4 surface;
out vec3 v_uv;
#endif

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
#ifdef CUTOUT
    gl_Position += p3d_ModelViewProjectionMatrix * vec4(opened(TO_SUN, surface.w), 0.0);
    v_uv = pattern;
#endif
}
