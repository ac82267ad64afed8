/* A group prices one American put on a binomial tree, with a work-item for each leaf. */
kernel void binomial(global float *prices, global const float *spots, float rise, float chance)
{
    local float values[64];
    int leaf = get_local_id(0), steps = get_local_size(0) - 1;
    float spot = (0.5f + spots[get_group_id(0)]) * pown(rise, 2 * leaf - steps);
    values[leaf] = fmax(1 - spot, 0.0f);
    for (int level = steps; level > 0; level--) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float held = leaf < level ? mix(values[leaf], values[leaf + 1], chance) * 0.999f : 0;
        spot *= rise;
        barrier(CLK_LOCAL_MEM_FENCE);
        values[leaf] = fmax(held, 1 - spot);
    }
    if (!leaf)
        prices[get_group_id(0)] = values[0];
}
