/* Makes a frame between two others from their blocks' motion, in quarter pixels. Blocks overlap, to hide seams. */
#define BLOCK 16

constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void interpolate_frame(write_only image2d_t out, read_only image2d_t before, read_only image2d_t after,
                              global const short2 *motion, int blocks_across, int blocks_down, float phase)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = convert_float2(place) + 0.5f;
    float2 in_blocks = centre / BLOCK - 0.5f;
    int2 first = convert_int2_rtn(in_blocks);

    float4 sum = 0.0f;
    for (int row = first.y; row <= first.y + 1; row++)
        for (int column = first.x; column <= first.x + 1; column++) {
            int block = clamp(row, 0, blocks_down - 1) * blocks_across + clamp(column, 0, blocks_across - 1);
            float2 shift = convert_float2(motion[block]) * 0.25f;
            float2 window = 1.0f - fabs(in_blocks - (float2)(column, row));
            float4 earlier = read_imagef(before, smooth, centre - phase * shift);
            float4 later = read_imagef(after, smooth, centre + (1.0f - phase) * shift);
            sum += window.x * window.y * mix(earlier, later, phase);
        }
    write_imagef(out, place, sum);
}
