/* Smears a photograph towards a point, as zooming during the exposure does. Longer streaks take more samples. */
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void zoom_blur(write_only image2d_t out, read_only image2d_t in, float centre_x, float centre_y, float amount)
{
    const int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 place = convert_float2(pixel) + 0.5f;
    const float2 streak = ((float2)(centre_x, centre_y) - place) * amount;
    const int samples = clamp((int)ceil(length(streak)) + 1, 3, 64);
    const float2 stride = streak / (float)samples;

    float4 sum = 0.0f;
    for (int i = 0; i < samples; i++) {
        sum += read_imagef(in, smooth, place);
        place += stride;
    }
    write_imagef(out, pixel, sum / (float)samples);
}
