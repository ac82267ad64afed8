/* Quantises activations to signed bytes, in blocks of 32 that each have a half-precision scale. */
#define BLOCK_VALUES 32

struct block {
    ushort scale;
    char levels[BLOCK_VALUES];
};

kernel void quantise_blocks(global struct block *blocks, global const float *activations, int block_count)
{
    const int id = get_global_id(0);
    if (id >= block_count)
        return;
    global const float *values = activations + id * BLOCK_VALUES;

    float largest = 0.0f;
    for (int i = 0; i < BLOCK_VALUES; i++)
        largest = fmax(largest, fabs(values[i]));

    const float scale = largest / 127.0f;
    const float inverse = scale != 0.0f ? 1.0f / scale : 0.0f;
    vstore_half(scale, 0, (global half *)&blocks[id].scale);
    for (int i = 0; i < BLOCK_VALUES; i++)
        blocks[id].levels[i] = (char)round(values[i] * inverse);
}
