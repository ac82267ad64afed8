/* One step of the modified Gram-Schmidt process: a group makes one vector orthogonal to a unit vector, in place. */
kernel void gram_schmidt(global float *vectors, global float *projections, global const float *unit, int dimensions)
{
    local float partial[256];
    int lane = get_local_id(0);
    int lanes = get_local_size(0);
    global float *own = vectors + get_group_id(0) * dimensions;

    float sum = 0;
    for (int i = lane; i < dimensions; i += lanes)
        sum += own[i] * unit[i];
    partial[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int active = lanes / 2; active > 0; active /= 2) {
        if (lane < active)
            partial[lane] += partial[lane + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    float projection = partial[0];
    for (int i = lane; i < dimensions; i += lanes)
        own[i] -= projection * unit[i];
    if (lane == 0)
        projections[get_group_id(0)] = projection;
}
