/* Retouches a shape with round tools that push, swell or twirl the picture beneath them. */
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

enum tool { PUSH, SWELL, TWIRL };

typedef struct {
    float2 centre, drag;
    float radius, amount;
    int tool;
} dab;

kernel void liquify(write_only image2d_t out, read_only image2d_t in, global const dab *dabs, const int count)
{
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    if (any(place >= get_image_dim(out)))
        return;

    /* Undoing the dabs from the last to the first leads to where the pixel came from. */
    float2 source = convert_float2(place) + 0.5f;
    for (int i = count - 1; i >= 0; i--) {
        const float2 arm = source - dabs[i].centre;
        const float reach = length(arm) / dabs[i].radius;
        if (reach >= 1.0f)
            continue;

        const float strength = dabs[i].amount * (1.0f - smoothstep(0.0f, 1.0f, reach));
        switch (dabs[i].tool) {
        case PUSH: source -= strength * dabs[i].drag; break;
        case SWELL: source -= strength * arm; break;
        case TWIRL: {
            float cosine;
            const float sine = sincos(strength, &cosine);
            source = dabs[i].centre + (float2)(arm.x * cosine - arm.y * sine, arm.x * sine + arm.y * cosine);
            break;
        }
        }
    }
    write_imagef(out, place, read_imagef(in, linear, source));
}
