// Unlit things. A BILLBOARD's corners all stand at its centre; its normal holds their offsets, right and up.

uniform mat4 p3d_ModelViewMatrix, p3d_ProjectionMatrix, p3d_ModelMatrix, p3d_ViewMatrix, p3d_ViewMatrixInverse;
uniform vec4 p3d_ColorScale;
in vec4 p3d_Vertex, colour, surface;
in vec3 p3d_Normal, pattern;
out vec4 v_colour;
out vec2 v_uv;

uniform float clock[1];
uniform vec4 headlamp[2];

void main() {
    vec4 world = p3d_ModelMatrix * p3d_Vertex;
    v_colour = colour * p3d_ColorScale;
#ifdef BILLBOARD
    vec3 to_eye = p3d_ViewMatrixInverse[3].xyz - world.xyz;
    v_colour.a *= saturate(length(to_eye) / length(p3d_Normal.xy) * 0.5 - 1.0);  // fades before it fills the view
    to_eye = normalize(to_eye);
    vec3 right = normalize(vec3(-to_eye.y, to_eye.x, 0.0) + 1e-5);
    world.xyz += right * p3d_Normal.x + cross(to_eye, right) * p3d_Normal.y + to_eye * p3d_Normal.z;
#endif
    vec4 seen = p3d_ViewMatrix * world;
#ifdef SIGN
    // An enlarged sign is as deep in the picture as one of its true size that looked as large. It keeps its place in it.
    seen.xyz /= length(p3d_ModelMatrix[0].xyz);
#endif
    gl_Position = p3d_ProjectionMatrix * seen;
    v_uv = pattern.xy;
    // Guidance arrows keep a phase in place of a glow. A wave runs along them, and they fade from under the machine.
    if (surface.z > 0.0) {
        v_colour.a *= 0.75 + 0.25 * sin(surface.z - 5.0 * clock[0]);
        v_colour.a *= saturate(distance(world.xy, headlamp[0].xy) - 2.2);
    }
}
