/* Removes coloured fringes: where chroma departs from a blurred copy's, it is taken from calmer pixels nearby. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float2 chroma(const float4 pixel)
{
    return pixel.xz - pixel.y;
}

static float fringe(const float4 sharp, const float4 soft)
{
    const float2 difference = chroma(sharp) - chroma(soft);
    return difference.x * difference.x + difference.y * difference.y;
}

kernel void defringe(write_only image2d_t out, read_only image2d_t in, read_only image2d_t blurred, const int width,
                     const int height, const int radius, const float threshold)
{
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    if (place.x >= width || place.y >= height)
        return;

    float4 pixel = read_imagef(in, nearest, place);
    const float strength = fringe(pixel, read_imagef(blurred, nearest, place));
    if (strength > threshold) {
        float2 sum = 0.0f;
        float total = 0.0f;
        for (int j = -radius; j <= radius; j++)
            for (int i = -radius; i <= radius; i++) {
                if (i * i + j * j > radius * radius)
                    continue;
                const float4 other = read_imagef(in, nearest, place + (int2)(i, j));
                const float4 soft = read_imagef(blurred, nearest, place + (int2)(i, j));
                const float weight = 1.0f / (fringe(other, soft) + threshold);
                sum += weight * chroma(other);
                total += weight;
            }
        pixel.xz = mix(pixel.xz, pixel.y + sum / total, 1.0f - threshold / strength);
    }
    write_imagef(out, place, pixel);
}
