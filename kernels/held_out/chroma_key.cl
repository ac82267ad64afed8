/* Makes a frame transparent where the chroma around a pixel is near the key's, and takes the green spill out. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float2 chroma_of(float4 pixel)
{
    return (float2)(dot(pixel.xyz, (float3)(-0.169f, -0.331f, 0.5f)), dot(pixel.xyz, (float3)(0.5f, -0.419f, -0.081f)));
}

kernel void chroma_key(write_only image2d_t out, read_only image2d_t in, float key_u, float key_v, float similarity,
                       float softness)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float2 key = (float2)(key_u, key_v);

    float gap = 0.0f;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            gap += distance(chroma_of(read_imagef(in, nearest, place + (int2)(i, j))), key);
    gap /= 9.0f;

    float4 pixel = read_imagef(in, nearest, place);
    if (softness > 0.0001f)
        pixel.w = clamp((gap - similarity) / softness, 0.0f, 1.0f);
    else
        pixel.w = gap > similarity ? 1.0f : 0.0f;
    pixel.y = min(pixel.y, 0.5f * (pixel.x + pixel.z) + 0.1f);
    write_imagef(out, place, pixel);
}
