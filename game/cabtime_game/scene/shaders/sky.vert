uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec3 v_direction;

void main() {
    v_direction = p3d_Vertex.xyz;
    gl_Position = p3d_ViewProjectionMatrix * vec4(v_direction, 0.0);
    gl_Position.z = gl_Position.w * 0.999999;
}
