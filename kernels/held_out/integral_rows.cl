/* The first pass of an integral image: a group makes the running sums of one row, four pixels to a work-item. */
#define LANES 64

kernel void integral_rows(global uint *sums, global const uchar *in, int width)
{
    local uint totals[LANES];
    int lane = get_local_id(0);
    int row = get_global_id(1);

    uint carried = 0;
    for (int start = 0; start < width; start += 4 * LANES) {
        int x = start + 4 * lane;
        uint4 own = x < width ? convert_uint4(vload4(0, in + mad24(row, width, x))) : (uint4)0;
        own.y += own.x;
        own.z += own.y;
        own.w += own.z;
        totals[lane] = own.w;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int reach = 1; reach < LANES; reach <<= 1) {
            uint earlier = lane >= reach ? totals[lane - reach] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            totals[lane] += earlier;
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        if (x < width)
            vstore4(own + (carried + totals[lane] - own.w), 0, sums + mad24(row, width, x));
        carried += totals[LANES - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
