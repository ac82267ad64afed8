/* A group turns one row of scaled and masked attention scores into probabilities. */
#define GROUP 64

kernel void softmax(global float *out, global const float *scores, global const float *mask, int columns, float scale)
{
    local float partial[GROUP];
    const int lane = get_local_id(0);
    scores += get_group_id(0) * columns;
    out += get_group_id(0) * columns;

    float largest = -INFINITY;
    for (int i = lane; i < columns; i += GROUP)
        largest = fmax(largest, scores[i] * scale + mask[i]);
    partial[lane] = largest;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = GROUP / 2; stride > 0; stride >>= 1) {
        if (lane < stride)
            partial[lane] = fmax(partial[lane], partial[lane + stride]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    largest = partial[0];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int i = lane; i < columns; i += GROUP) {
        const float power = exp(scores[i] * scale + mask[i] - largest);
        out[i] = power;
        sum += power;
    }
    partial[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = GROUP / 2; stride > 0; stride >>= 1) {
        if (lane < stride)
            partial[lane] += partial[lane + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = lane; i < columns; i += GROUP)
        out[i] /= partial[0];
}
