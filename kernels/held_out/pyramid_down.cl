/* Halves a colour picture for a Gaussian pyramid. A group filters down its columns first, into local memory. */
#define GROUP 64

static int mirror(int index, int size)
{
    return index < 0 ? -index : index >= size ? 2 * size - 2 - index : index;
}

static float4 filter_column(global const uchar4 *in, int x, int y, int columns, int rows)
{
    x = mirror(x, columns);
    float4 sum = 0.375f * convert_float4(in[mad24(y, columns, x)]);
    sum = mad(0.25f, convert_float4(in[mad24(mirror(y - 1, rows), columns, x)]), sum);
    sum = mad(0.25f, convert_float4(in[mad24(mirror(y + 1, rows), columns, x)]), sum);
    sum = mad(0.0625f, convert_float4(in[mad24(mirror(y - 2, rows), columns, x)]), sum);
    return mad(0.0625f, convert_float4(in[mad24(mirror(y + 2, rows), columns, x)]), sum);
}

kernel void pyramid_down(global uchar4 *out, global const uchar4 *in, int columns, int rows)
{
    local float4 line[2 * GROUP + 3];
    const int lane = get_local_id(0), y = get_global_id(1);
    const int first = get_group_id(0) * 2 * GROUP - 2;

    for (int i = lane; i < 2 * GROUP + 3; i += GROUP)
        line[i] = filter_column(in, first + i, 2 * y, columns, rows);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int at = 2 * lane + 2;
    float4 sum = 0.375f * line[at] + 0.25f * (line[at - 1] + line[at + 1]) + 0.0625f * (line[at - 2] + line[at + 2]);
    out[mad24(y, columns / 2, (int)get_global_id(0))] = convert_uchar4_sat_rte(sum);
}
