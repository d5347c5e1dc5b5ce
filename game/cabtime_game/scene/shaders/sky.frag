uniform sampler2DArray patterns;
uniform float clock[1];
in vec3 v_direction;
out vec4 result;

// The height of a far ridge in a level direction (cos, sin), from its harmonics.
float ridge(vec2 a) {
    vec2 b = vec2(a.x * a.x - a.y * a.y, 2.0 * a.x * a.y), c = vec2(b.x * b.x - b.y * b.y, 2.0 * b.x * b.y);
    vec2 d = vec2(c.x * c.x - c.y * c.y, 2.0 * c.x * c.y), e = vec2(d.x * d.x - d.y * d.y, 2.0 * d.x * d.y);
    return 0.03 + 0.012 * a.x * c.y + 0.008 * b.x * d.y + 0.004 * e.x * a.y + 0.003 * e.y * d.x;
}

void main() {
    vec3 direction = normalize(v_direction);
    float sunward = saturate(dot(direction, TO_SUN)), halo = sunward * sunward;
    halo *= halo * halo;
    vec3 colour = sky_colour(direction.z) + SUN * 0.14 * halo * halo;
    colour += SUN * 40.0 * saturate((sunward - 0.9997) * 9000.0) * (1.0 - WET);
    vec2 overhead = direction.xy / (max(direction.z, 0.0) + 0.16);
    vec3 cloud = texture(patterns, vec3(overhead * 0.13 + clock[0] * 0.0008, CLOUD_LAYER)).rgb;
    float cover = smoothstep(0.93 - CLOUD_COVER, 1.17 - CLOUD_COVER, cloud.r) * saturate(direction.z * 9.0 - 0.2);
    colour = mix(colour, CLOUD * (0.2 + cloud.g * 0.95), cover);
    float hills = saturate((ridge(normalize(direction.xy + 1e-6)) - direction.z) * 700.0);
    colour = mix(colour, HORIZON * mix(vec3(0.8), vec3(0.55, 0.6, 0.62), saturate(direction.z * 25.0)), hills * (1.0 - 0.7 * WET));
    result = vec4(to_screen(colour), 1.0);
}
