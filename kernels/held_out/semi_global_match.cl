/* Stereo matching: gathers the cost of each disparity along a row, from census signatures. A group takes one row. */
#define DISPARITIES 32
#define WORST_COST 24

kernel void semi_global_match(global ushort *path_costs, global const uint *left, global const uint *right, int width,
                              int step_penalty, int jump_penalty)
{
    local int previous[DISPARITIES], least[DISPARITIES];
    const int disparity = get_local_id(0);
    const int row_start = get_group_id(1) * width;

    int cost = 0;
    for (int x = 0; x < width; x++) {
        previous[disparity] = least[disparity] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int active = DISPARITIES / 2; active > 0; active /= 2) {
            if (disparity < active)
                least[disparity] = min(least[disparity], least[disparity + active]);
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        int best = min(cost, least[0] + jump_penalty);
        if (disparity > 0)
            best = min(best, previous[disparity - 1] + step_penalty);
        if (disparity < DISPARITIES - 1)
            best = min(best, previous[disparity + 1] + step_penalty);

        const int at = row_start + x;
        const int mismatch = x >= disparity ? popcount(left[at] ^ right[at - disparity]) : WORST_COST;
        cost = mismatch + best - least[0];
        path_costs[at * DISPARITIES + disparity] = cost;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
