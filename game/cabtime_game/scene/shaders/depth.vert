uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
#ifdef CUTOUT
in vec3 pattern;
out vec3 v_uv;
#endif

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
#ifdef CUTOUT
    v_uv = pattern;
#endif
}
