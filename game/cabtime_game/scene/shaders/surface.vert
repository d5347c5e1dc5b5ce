uniform mat4 p3d_ModelViewProjectionMatrix, p3d_ViewProjectionMatrix, p3d_ModelMatrix, p3d_ViewMatrixInverse;
uniform mat4 scenery_shadow_matrix, machine_shadow_matrix;
uniform vec4 lightmap_frame;  // scale, then offset
uniform vec2 surroundings;    // the daylight and lamplight where a vehicle is

in vec4 p3d_Vertex, colour, surface;
in vec3 p3d_Normal, pattern;
in vec2 shelter;

out vec3 v_normal, v_to_eye, v_uv, v_scenery_shadow;
out vec4 v_colour;
flat out vec4 v_surface;
out vec2 v_shelter;
#ifdef LIGHTMAP
out vec3 v_lightmap;
#endif
#ifdef MACHINE_SHADOWS
out vec3 v_machine_shadow;
#endif
#ifdef HEADLAMP
uniform vec4 headlamp[2];  // place and reach; direction and strength
out vec3 v_to_headlamp;
#endif

void main() {
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
    vec3 world = (p3d_ModelMatrix * p3d_Vertex).xyz;
    v_normal = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
    v_to_eye = p3d_ViewMatrixInverse[3].xyz - world;
    v_uv = pattern;
    v_colour = colour;
    v_surface = surface;
#ifdef CUTOUT
    // A tree is shaded as a round crown.
    vec3 sideways = opened(v_to_eye, surface.w);
    // It shrinks away rather than swallow the camera.
    gl_Position += p3d_ViewProjectionMatrix * vec4(sideways * saturate(length(v_to_eye.xy) / abs(surface.w) - 1.0), 0.0);
    v_normal = normalize(sideways) * 0.7 + normalize(v_to_eye) * 0.5 + vec3(0.0, 0.0, 0.15 + pattern.y);
    v_surface.w = 0.0;
#endif
    v_shelter = vec2(shelter.x * surroundings.x, shelter.y + shelter.x * surroundings.y);
    // Looking a texel or so off the surface keeps it from shading itself.
    v_scenery_shadow = (scenery_shadow_matrix * vec4(world + SCENERY_TEXEL_M * 1.5 * v_normal, 1.0)).xyz;
#ifdef MACHINE_SHADOWS
    v_machine_shadow = (machine_shadow_matrix * vec4(world + MACHINE_TEXEL_M * 2.0 * v_normal, 1.0)).xyz;
#endif
#ifdef LIGHTMAP
    v_lightmap = vec3((world.xy + 0.25 * v_normal.xy) * lightmap_frame.xy + lightmap_frame.zw, world.z);
#endif
#ifdef HEADLAMP
    v_to_headlamp = headlamp[0].xyz - world;
#endif
}
