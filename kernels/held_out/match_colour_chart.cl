/* Corrects a camera's colours with a thin-plate spline, which was fitted to the patches of a photographed chart. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float thin_plate(const float3 colour, const float3 patch)
{
    const float3 gap = colour - patch;
    const float squared = dot(gap, gap);
    return squared * log(fmax(squared, 1e-12f));
}

kernel void match_colour_chart(write_only image2d_t out, read_only image2d_t in, const int width, const int height,
                               constant float4 *affine, constant float4 *patches, constant float4 *weights,
                               const int patch_count)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float4 pixel = read_imagef(in, nearest, (int2)(x, y));
    float4 matched = affine[0] * pixel.x + affine[1] * pixel.y + affine[2] * pixel.z + affine[3];
    for (int i = 0; i < patch_count; i++)
        matched += weights[i] * thin_plate(pixel.xyz, patches[i].xyz);
    matched.w = pixel.w;
    write_imagef(out, (int2)(x, y), matched);
}
