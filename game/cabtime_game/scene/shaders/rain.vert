// Drops fall through a box that wraps round the eye. Each one's normal says which corner of its streak this is.

uniform mat4 p3d_ViewProjectionMatrix, p3d_ViewMatrixInverse;
uniform float clock[1];
uniform vec4 lightmap_frame;
uniform sampler2D lightmap;
in vec4 p3d_Vertex;
in vec3 p3d_Normal;
out vec4 v_colour;
out vec2 v_uv;

const vec3 BOX_M = vec3(26.0, 26.0, 14.0), FALL_M_S = vec3(1.2, 0.7, -9.0);
const float DRY_WITHIN_M = 2.2;  // keeps the rain out of the cab

void main() {
    vec3 eye = p3d_ViewMatrixInverse[3].xyz;
    vec3 offset = (fract(p3d_Vertex.xyz + (FALL_M_S * clock[0] - eye) / BOX_M) - 0.5) * BOX_M;
    float away = length(offset.xy), seen = step(DRY_WITHIN_M, away);
#ifdef LIGHTMAP
    seen *= step(0.9, textureLod(lightmap, (eye + offset).xy * lightmap_frame.xy + lightmap_frame.zw, 0.0).r);
#endif
    vec3 right = vec3(offset.y, -offset.x, 0.0) / away * (0.002 + 0.0007 * away);
    offset += seen * (right * p3d_Normal.x - FALL_M_S * 0.022 * p3d_Normal.y);
    gl_Position = p3d_ViewProjectionMatrix * vec4(eye + offset, 1.0);
    v_colour = vec4(0.85, 0.9, 0.95, 0.2 - 0.12 * p3d_Normal.y);
    v_uv = vec2(0.0);
}
