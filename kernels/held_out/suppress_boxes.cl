/* Non-maximum suppression: for boxes in order of score, sets a bit for each later box that one overlaps too much. */
#define BLOCK 64

static float area(float4 box)
{
    return fmax(box.z - box.x, 0.0f) * fmax(box.w - box.y, 0.0f);
}

kernel void suppress_boxes(global ulong *masks, global const float4 *boxes, int count, float threshold)
{
    local float4 others[BLOCK];
    const int id = get_global_id(0);
    const int lane = get_local_id(0);
    const int block = get_group_id(1);
    const int first = block * BLOCK;
    const int block_size = min(count - first, BLOCK);

    if (lane < block_size)
        others[lane] = boxes[first + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id >= count)
        return;

    const float4 own = boxes[id];
    ulong mask = 0;
    for (int i = max(id + 1 - first, 0); i < block_size; i++) {
        const float4 other = others[i];
        const float shared = area((float4)(fmax(own.xy, other.xy), fmin(own.zw, other.zw)));
        if (shared > threshold * (area(own) + area(other) - shared))
            mask |= 1UL << i;
    }
    masks[id * get_num_groups(1) + block] = mask;
}
