/* Weighs three exposures of a scene at each pixel, by contrast, saturation and nearness to middle grey. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float brightness(read_only image2d_t in, int x, int y)
{
    const float4 pixel = read_imagef(in, nearest, (int2)(x, y));
    return (pixel.x + pixel.y + pixel.z) / 3.0f;
}

static float quality(read_only image2d_t in, int x, int y, float4 exponents, float spread)
{
    const float3 colour = read_imagef(in, nearest, (int2)(x, y)).xyz;
    const float grey = brightness(in, x, y);
    const float around =
        brightness(in, x - 1, y) + brightness(in, x + 1, y) + brightness(in, x, y - 1) + brightness(in, x, y + 1);

    /* The offsets keep a flat or grey area from losing all weight in every exposure. */
    const float contrast = fabs(around - 4.0f * grey) + 0.02f;
    const float saturation = length(colour - grey) + 0.02f;
    const float3 closeness = exp(-(colour - 0.5f) * (colour - 0.5f) / (2.0f * spread * spread));
    return pow(contrast, exponents.x) * pow(saturation, exponents.y) *
           pow(closeness.x * closeness.y * closeness.z, exponents.z);
}

kernel void exposure_fusion(write_only image2d_t weights, read_only image2d_t dark, read_only image2d_t middle,
                            read_only image2d_t bright, const float4 exponents, const float spread)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= get_image_width(weights) || y >= get_image_height(weights))
        return;

    const float4 qualities = (float4)(quality(dark, x, y, exponents, spread), quality(middle, x, y, exponents, spread),
                                      quality(bright, x, y, exponents, spread), 0.0f);
    write_imagef(weights, (int2)(x, y), qualities / (qualities.x + qualities.y + qualities.z));
}
