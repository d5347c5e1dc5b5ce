// Metallic-roughness shading under the sun, the sky, baked lamplight and one headlamp.

uniform sampler2DArray patterns, reliefs;
uniform sampler2D picture;
uniform sampler2DShadow scenery_shadow, machine_shadow;

in vec3 v_normal, v_to_eye, v_uv, v_scenery_shadow;
in vec4 v_colour;
flat in vec4 v_surface;
in vec2 v_shelter;
#ifdef LIGHTMAP
uniform sampler2D lightmap;  // daylight, shade near the ground, lamplight, puddles
in vec3 v_lightmap;
#endif
#ifdef MACHINE_SHADOWS
in vec3 v_machine_shadow;
#endif
#ifdef HEADLAMP
uniform vec4 headlamp[2];
in vec3 v_to_headlamp;
#endif

out vec4 result;

const vec3 STREET_LAMP = vec3(1.0, 0.8, 0.52), INDOOR_LAMP = vec3(1.0, 0.96, 0.86);

float lit(sampler2DShadow map, vec3 at) {
    at.z = min(at.z, 1.0);
#ifdef FINE
    vec3 step = vec3(0.8, -0.4, 0.0) / float(textureSize(map, 0).x);
    float light = 0.25 * (texture(map, at + step.xyz) + texture(map, at - step.xyz)
        + texture(map, at + vec3(-step.y, step.xz)) + texture(map, at + vec3(step.y, -step.x, 0.0)));
#else
    float light = texture(map, at);
#endif
    vec2 out_from_middle = abs(at.xy - 0.5);
    return max(light, saturate(max(out_from_middle.x, out_from_middle.y) * 20.0 - 9.0));
}

// Schüler's tangent frame from screen derivatives, so that meshes need carry no tangents.
vec3 bumped(vec3 normal, vec2 slope) {
    vec3 along_x = cross(dFdy(v_to_eye), normal), along_y = cross(normal, dFdx(v_to_eye));
    vec2 uv_x = dFdx(v_uv.xy), uv_y = dFdy(v_uv.xy);
    vec3 u = along_x * uv_x.x + along_y * uv_y.x, v = along_x * uv_x.y + along_y * uv_y.y;
    return normalize(normal - (u * slope.x + v * slope.y) * inversesqrt(max(max(dot(u, u), dot(v, v)), 1e-30)));
}

// GGX, with Kelemen's visibility term.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
    vec3 between = to_eye + to_light;
    float spread = roughness * roughness, squared = dot(between, between), facing = dot(normal, between);
    spread *= spread;
    float lobe = facing * facing / squared * (spread - 1.0) + 1.0;
    return min(spread / (lobe * lobe * max(squared, 0.4)), 60.0);
}

void main() {
#ifdef PICTURE
    vec4 texel = texture(picture, v_uv.xy);
#else
    vec4 texel = texture(patterns, v_uv);
#endif
#ifdef CUTOUT
    if (texel.a < 0.35) discard;
#endif
    vec3 albedo = to_linear(texel.rgb * v_colour.rgb), normal = normalize(v_normal);
    float away = length(v_to_eye), roughness = v_surface.x, metalness = v_surface.y;
    vec3 to_eye = v_to_eye / away;
    float daylight = v_shelter.x, lamplight = v_shelter.y, open = 1.0, puddle = 0.0;
#ifdef LIGHTMAP
    vec4 baked = texture(lightmap, v_lightmap.xy);
    daylight *= baked.r;
    lamplight += 2.0 * baked.b * baked.b * v_shelter.x;
    open = mix(baked.g, 1.0, saturate(v_lightmap.z * 0.7));
    puddle = baked.a * saturate(1.0 - v_lightmap.z * 30.0);
#endif
    float wet = WET * saturate(daylight * 4.0 - 3.0) * saturate(0.4 + normal.z) * step(roughness, 0.97);
#if defined(FINE) && !defined(PICTURE) && !defined(CUTOUT)
    vec3 relief = texture(reliefs, v_uv).rgb * 2.0;
    normal = bumped(normal, (relief.xy - 1.0) * (1.0 - wet * puddle));
    roughness *= relief.z;
#endif
    albedo *= 1.0 - wet * (0.35 + 0.2 * puddle);
    roughness = clamp(mix(roughness, 0.38 - 0.32 * puddle, wet), 0.08, 1.0);

    float sunlit = saturate(dot(normal, TO_SUN)) * saturate(daylight * 5.0 - 1.5);
#ifdef CUTOUT
    sunlit = 0.15 + 0.7 * sunlit;
#else
    sunlit *= lit(scenery_shadow, v_scenery_shadow);
#ifdef MACHINE_SHADOWS
    sunlit *= lit(machine_shadow, v_machine_shadow);
#endif
#endif
    vec3 lamps = mix(INDOOR_LAMP, STREET_LAMP, daylight * daylight) * lamplight;
    vec3 ambient = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.z) * daylight;
    ambient = (ambient + lamps * (0.56 + 0.34 * normal.z + 0.12 * normal.x)) * open;
    vec3 direct = SUN * sunlit;
#ifdef HEADLAMP
    float reach = length(v_to_headlamp);
    vec3 to_headlamp = v_to_headlamp / reach;
    float beam = smoothstep(0.72, 0.98, -dot(to_headlamp, headlamp[1].xyz)) * headlamp[1].w;
    reach /= headlamp[0].w;
    ambient += vec3(0.9, 0.95, 1.0) * beam * saturate(0.3 + 0.7 * dot(normal, to_headlamp)) / (1.0 + reach * reach);
#endif

#ifdef MATT
    vec3 colour = albedo * (1.0 - 0.65 * metalness) * (ambient + direct);
#else
    vec3 colour = albedo * (1.0 - metalness) * (ambient + direct);
    // The sky mirrored in the surface: sharp at the horizon where it is smooth, and strongest at a glancing look.
    float facing = saturate(dot(normal, to_eye)), gloss = 1.0 - roughness, glancing = 1.0 - facing;
    float up = 2.0 * facing * normal.z - to_eye.z;
    vec3 mirrored = mix(GROUNDLIGHT * 0.6, sky_colour(up), saturate(0.5 + up * 12.0 * gloss)) * daylight;
    mirrored = mix(ambient, (mirrored + lamps * (0.5 + 0.5 * up)) * open, gloss);
    glancing *= glancing;
    vec3 head_on = mix(vec3(0.04), albedo, metalness);
    vec3 fresnel = head_on + (1.0 - head_on) * glancing * glancing * gloss * gloss * 0.8;
    colour += mirrored * fresnel + direct * head_on * highlight(normal, to_eye, TO_SUN, roughness);
#endif
    colour += albedo * 4.0 * v_surface.z + STREET_LAMP * (max(NIGHT, 1.0 - 4.0 * daylight) * v_surface.w * texel.a);
    result = vec4(to_screen(hazed(colour, away)), 1.0);
#ifdef SHEER
    result.a = texel.a * v_colour.a;
#elif defined(CUTOUT) && defined(FINE)
    result.a = saturate(texel.a * 3.0 - 0.9);  // becomes multisample coverage
#endif
}
