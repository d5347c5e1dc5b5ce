// Comes before every shader, after the constants of light.py. Nothing here depends on which camera draws.

const float CLOUD_LAYER = 1.0;

// Colours are stored with a gamma of 2, which is near sRGB and costs a software renderer no pow().
vec3 to_linear(vec3 colour) { return colour * colour; }

// Narkowicz's fit of the ACES film curve.
vec3 to_screen(vec3 x) { return sqrt(min(x * (1.6 * x + 0.06) / (x * (1.56 * x + 0.5) + 0.14), 1.0)); }

float saturate(float x) { return clamp(x, 0.0, 1.0); }

// A tree's corners all stand on its trunk. This is the way from there to one, on a card that faces `towards`.
vec3 opened(vec3 towards, float sideways) { return normalize(vec3(-towards.y, towards.x, 0.0) + 1e-6) * sideways; }

vec3 sky_colour(float up) {
    float low = 1.0 - saturate(up);
    low *= low;
    return mix(ZENITH, HORIZON, low * low);
}

vec3 hazed(vec3 colour, float away) {
    float depth = away / HAZE_M;
    depth *= 0.5 + 0.5 * depth;
    return mix(HORIZON, colour, 1.0 / (1.0 + depth));
}
