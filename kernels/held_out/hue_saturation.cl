/* Turns a photograph's hues, and scales its saturation and lightness, by way of HSL. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float4 to_hsl(const float4 rgb)
{
    const float high = fmax(rgb.x, fmax(rgb.y, rgb.z));
    const float low = fmin(rgb.x, fmin(rgb.y, rgb.z));
    const float range = high - low, lightness = (high + low) / 2.0f;
    if (range < 1e-6f)
        return (float4)(0.0f, 0.0f, lightness, rgb.w);

    float hue;
    if (high == rgb.x)
        hue = (rgb.y - rgb.z) / range + 6.0f;
    else if (high == rgb.y)
        hue = (rgb.z - rgb.x) / range + 2.0f;
    else
        hue = (rgb.x - rgb.y) / range + 4.0f;
    return (float4)(hue / 6.0f, range / (lightness < 0.5f ? high + low : 2.0f - high - low), lightness, rgb.w);
}

static float channel_of(const float low, const float high, float hue)
{
    hue -= floor(hue);
    if (hue < 1.0f / 6.0f)
        return low + (high - low) * 6.0f * hue;
    if (hue < 0.5f)
        return high;
    if (hue < 2.0f / 3.0f)
        return low + (high - low) * (4.0f - 6.0f * hue);
    return low;
}

static float4 to_rgb(const float4 hsl)
{
    const float high = hsl.z < 0.5f ? hsl.z * (1.0f + hsl.y) : hsl.z + hsl.y - hsl.z * hsl.y;
    const float low = 2.0f * hsl.z - high;
    return (float4)(channel_of(low, high, hsl.x + 1.0f / 3.0f), channel_of(low, high, hsl.x),
                    channel_of(low, high, hsl.x - 1.0f / 3.0f), hsl.w);
}

kernel void hue_saturation(write_only image2d_t out, read_only image2d_t in, const int width, const int height,
                           const float turn, const float saturation, const float lightness)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float4 hsl = to_hsl(read_imagef(in, nearest, (int2)(x, y)));
    hsl.x = fmod(hsl.x + turn, 1.0f);
    hsl.y = clamp(hsl.y * saturation, 0.0f, 1.0f);
    hsl.z = clamp(hsl.z * lightness, 0.0f, 1.0f);
    write_imagef(out, (int2)(x, y), to_rgb(hsl));
}
