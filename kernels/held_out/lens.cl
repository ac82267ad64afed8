/* Corrects a lens's barrel distortion, with Catmull-Rom interpolation. */
static float catmull_rom(float distance)
{
    float t = fabs(distance);
    return t < 1 ? (1.5f * t - 2.5f) * t * t + 1 : ((2.5f - 0.5f * t) * t - 4) * t + 2;
}

kernel void lens(write_only image2d_t out, read_only image2d_t in, float bend)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 own = (int2)(get_global_id(0), get_global_id(1));
    float2 middle = convert_float2(get_image_dim(in)) / 2, offset = convert_float2(own) - middle;
    float2 place = middle + offset * (1 + bend * dot(offset, offset)), corner = floor(place);
    float4 sum = 0;
    for (int j = -1; j <= 2; j++)
        for (int i = -1; i <= 2; i++)
            sum += read_imagef(in, nearest, convert_int2(corner) + (int2)(i, j)) * catmull_rom(corner.x + i - place.x) *
                   catmull_rom(corner.y + j - place.y);
    write_imagef(out, own, sum);
}
