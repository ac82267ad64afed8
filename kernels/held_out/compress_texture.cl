/* Compresses a frame to BC1, as texture codecs do: each block's two colours are corners of its bounding box. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static uint pack_565(int3 colour)
{
    return (colour.x >> 3) << 11 | (colour.y >> 2) << 5 | colour.z >> 3;
}

static int3 unpack_565(uint bits)
{
    const int red = bits >> 11, green = bits >> 5 & 63, blue = bits & 31;
    return (int3)(red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2);
}

kernel void compress_texture(global uint2 *blocks, read_only image2d_t frame)
{
    const int2 block = (int2)(get_global_id(0), get_global_id(1));

    int3 texels[16], low = 255, high = 0;
    for (int i = 0; i < 16; i++) {
        texels[i] = convert_int3_rte(255.0f * read_imagef(frame, nearest, 4 * block + (int2)(i % 4, i / 4)).xyz);
        low = min(low, texels[i]);
        high = max(high, texels[i]);
    }

    /* Of the box's four diagonals, take the one along which red and blue vary with green as the texels do. */
    const int3 centre = (low + high) / 2, inset = (high - low) >> 4;
    int3 covariance = 0;
    for (int i = 0; i < 16; i++)
        covariance += (texels[i] - centre) * (texels[i].y - centre.y);
    const uint start = pack_565(select(low + inset, high - inset, covariance < 0));
    const uint end = pack_565(select(high - inset, low + inset, covariance < 0));

    /* A decoder uses four colours only if the first is the greater. */
    const uint first = max(start, end), second = min(start, end);
    int3 palette[4] = {unpack_565(first), unpack_565(second)};
    palette[2] = (2 * palette[0] + palette[1]) / 3;
    palette[3] = (palette[0] + 2 * palette[1]) / 3;

    uint indices = 0;
    for (int i = 0; i < 16; i++) {
        uint best = 0;
        int least = INT_MAX;
        for (int j = 0; j < 4; j++) {
            const int3 gap = texels[i] - palette[j];
            const int error = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
            if (error < least) {
                least = error;
                best = j;
            }
        }
        indices |= best << 2 * i;
    }
    blocks[block.y * get_global_size(0) + block.x] = (uint2)(first | second << 16, indices);
}
