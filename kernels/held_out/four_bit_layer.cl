/* A group multiplies a vector by one row of 4-bit weights, which come in blocks of 32 with a half-precision scale. */
#define GROUP 32

struct block {
    ushort scale;
    uchar pairs[16];
};

kernel void four_bit_layer(global float *out, global const struct block *weights, global const float *in, int columns)
{
    local float partial[GROUP];
    const int row = get_group_id(0);
    const int lane = get_local_id(0);
    const int blocks = columns / 32;

    /* Four work-items share a block. */
    const int first = lane % 4 * 4;
    float sum = 0.0f;
    for (int b = lane / 4; b < blocks; b += GROUP / 4) {
        global const struct block *block = &weights[row * blocks + b];
        global const float *values = in + b * 32;
        float block_sum = 0.0f;
        for (int i = first; i < first + 4; i++) {
            const uchar pair = block->pairs[i];
            block_sum += ((pair & 15) - 8) * values[i] + ((pair >> 4) - 8) * values[i + 16];
        }
        sum += block_sum * vload_half(0, (global const half *)&block->scale);
    }

    partial[lane] = sum;
    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride)
            partial[lane] += partial[lane + stride];
    }
    if (lane == 0)
        out[row] = partial[0];
}
