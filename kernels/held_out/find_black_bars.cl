/* Finds the crop that removes a 10-bit video's black bars. A group takes one line: first the rows, then the columns. */
#define GROUP 64

kernel void find_black_bars(global int *first_lit, global int *last_lit, global uint *means, global const ushort *luma,
                            int width, int height, int pitch, uint limit)
{
    local uint sums[GROUP];
    const int id = get_local_id(0), group = get_group_id(0);
    const bool is_row = group < height;
    const int line = is_row ? group : group - height;
    const int count = is_row ? width : height;
    const int stride = is_row ? 1 : pitch;
    global const ushort *samples = luma + (is_row ? line * pitch : line);

    uint sum = 0;
    for (int i = id; i < count; i += GROUP)
        sum += samples[i * stride] >> 6;
    sums[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int span = GROUP / 2; span > 0; span /= 2) {
        if (id < span)
            sums[id] += sums[id + span];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (id == 0) {
        const uint mean = sums[0] / count;
        means[group] = mean;
        if (mean > limit) {
            atomic_min(&first_lit[is_row], line);
            atomic_max(&last_lit[is_row], line);
        }
    }
}
