/* Clears haze from a photograph. The darkest channel near a pixel tells how much of its light came from the air. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void remove_haze(write_only image2d_t out, read_only image2d_t in, const int width, const int height,
                        const float4 airlight, const int radius, const float strength, const float least_transmission)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float darkest = INFINITY;
    for (int j = -radius; j <= radius; j++)
        for (int i = -radius; i <= radius; i++) {
            const float4 share = read_imagef(in, nearest, (int2)(x + i, y + j)) / airlight;
            darkest = fmin(darkest, fmin(share.x, fmin(share.y, share.z)));
        }
    const float transmission = fmax(1.0f - strength * darkest, least_transmission);

    const float4 pixel = read_imagef(in, nearest, (int2)(x, y));
    float4 clear = (pixel - airlight) / transmission + airlight;
    clear.w = pixel.w;
    write_imagef(out, (int2)(x, y), clear);
}
