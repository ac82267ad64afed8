/* The first pass of connected components: within a tile, each bright region takes the index of its first pixel. */
#define TILE 16
#define BACKGROUND INT_MAX

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1))) void
label_regions(global int *labels, global const uchar *grey, int width, int threshold)
{
    local int tile[TILE][TILE];
    local int has_changed;
    const int x = get_local_id(0), y = get_local_id(1);
    const int at = get_global_id(1) * width + get_global_id(0);

    int label = grey[at] > threshold ? at : BACKGROUND;
    bool is_settled = false;
    while (!is_settled) {
        tile[y][x] = label;
        if (x == 0 && y == 0)
            has_changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        if (label != BACKGROUND) {
            if (x > 0)
                label = min(label, tile[y][x - 1]);
            if (x < TILE - 1)
                label = min(label, tile[y][x + 1]);
            if (y > 0)
                label = min(label, tile[y - 1][x]);
            if (y < TILE - 1)
                label = min(label, tile[y + 1][x]);
            if (label != tile[y][x])
                atomic_or(&has_changed, 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        is_settled = !has_changed;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    labels[at] = label == BACKGROUND ? -1 : label;
}
