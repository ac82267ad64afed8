/* A structured-light scanner: finds the projector's column at each pixel. A channel is a quarter period's shift. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

static float wrapped_phase(float4 shots)
{
    return atan2(shots.w - shots.y, shots.x - shots.z);
}

/* The wider stripes tell which of the narrower ones a pixel is in. */
static float refine(float wide_phase, float4 shots, float ratio)
{
    const float phase = wrapped_phase(shots);
    return phase + 2.0f * M_PI_F * round((ratio * wide_phase - phase) / (2.0f * M_PI_F));
}

kernel void unwrap_phase(global float *columns, read_only image2d_t wide, read_only image2d_t medium,
                         read_only image2d_t narrow, float ratio, float narrow_period, float least_amplitude)
{
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    const int at = place.y * get_image_width(narrow) + place.x;

    const float4 shots = read_imagef(narrow, nearest, place);
    if (0.5f * hypot(shots.w - shots.y, shots.x - shots.z) < least_amplitude) {
        columns[at] = -1.0f; /* in shadow */
        return;
    }

    float phase = wrapped_phase(read_imagef(wide, nearest, place));
    if (phase < 0.0f)
        phase += 2.0f * M_PI_F;
    phase = refine(phase, read_imagef(medium, nearest, place), ratio);
    phase = refine(phase, shots, ratio);
    columns[at] = phase * narrow_period / (2.0f * M_PI_F);
}
