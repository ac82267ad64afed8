/* Marks the moving pixels of a frame whose two fields do not fit together, and counts them in each block. */
kernel void detect_combing(global uchar *mask, global uint *block_counts, global const uchar *luma,
                           global const uchar *previous, int width, int height, int threshold, int least_motion)
{
    local uint count;
    int x = get_global_id(0);
    int y = get_global_id(1);
    bool is_leader = get_local_id(0) == 0 && get_local_id(1) == 0;
    if (is_leader)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (x < width && y < height) {
        int at = y * width + x;
        bool is_combed = false;
        if (y >= 2 && y < height - 2 && abs_diff(luma[at], previous[at]) >= least_motion) {
            int centre = luma[at], above = luma[at - width], below = luma[at + width];
            if (centre - max(above, below) > threshold || min(above, below) - centre > threshold) {
                int own_field = luma[at - 2 * width] + 4 * centre + luma[at + 2 * width];
                is_combed = abs(own_field - 3 * (above + below)) > 6 * threshold;
            }
        }
        mask[at] = is_combed ? 255 : 0;
        if (is_combed)
            atomic_inc(&count);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (is_leader)
        block_counts[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = count;
}
