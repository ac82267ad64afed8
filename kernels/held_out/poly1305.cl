/* Makes the Poly1305 tag of each message, which is whole blocks of 16 bytes. Numbers are five limbs of 26 bits. */
#define LIMB_MASK 0x3ffffffu

static void split_into_limbs(uint *limbs, uint a, uint b, uint c, uint d)
{
    limbs[0] = a & LIMB_MASK;
    limbs[1] = (a >> 26 | b << 6) & LIMB_MASK;
    limbs[2] = (b >> 20 | c << 12) & LIMB_MASK;
    limbs[3] = (c >> 14 | d << 18) & LIMB_MASK;
    limbs[4] = d >> 8;
}

/* Modulo 2^130 - 5, so what passes the top limb comes back five times at the bottom. */
static void multiply_limbs(uint *sum, const uint *factor)
{
    uint product[5];
    ulong column = 0;
    for (int i = 0; i < 5; i++) {
        for (int j = 0; j < 5; j++)
            column += (ulong)sum[j] * (j <= i ? factor[i - j] : 5 * factor[i + 5 - j]);
        product[i] = (uint)column & LIMB_MASK;
        column >>= 26;
    }
    column = 5 * column + product[0];
    sum[0] = (uint)column & LIMB_MASK;
    sum[1] = product[1] + (uint)(column >> 26);
    for (int i = 2; i < 5; i++)
        sum[i] = product[i];
}

kernel void poly1305(global uint *tags, global const uint *messages, global const uint *first_blocks,
                     global const uint *keys)
{
    const uint id = get_global_id(0);
    global const uint *key = keys + 8 * id;

    uint factor[5], sum[5] = {0};
    split_into_limbs(factor, key[0] & 0x0fffffff, key[1] & 0x0ffffffc, key[2] & 0x0ffffffc, key[3] & 0x0ffffffc);

    for (uint block = first_blocks[id]; block < first_blocks[id + 1]; block++) {
        global const uint *text = messages + 4 * block;
        uint limbs[5];
        split_into_limbs(limbs, text[0], text[1], text[2], text[3]);
        limbs[4] |= 1 << 24;
        for (int i = 0; i < 5; i++)
            sum[i] += limbs[i];
        multiply_limbs(sum, factor);
    }

    /* Adding five carries out of the top only if the sum has reached the modulus. */
    uint excess = 5;
    for (int i = 0; i < 5; i++)
        excess = (sum[i] + excess) >> 26;

    ulong total = sum[0] + 5 * excess;
    for (int i = 0; i < 4; i++) {
        total += ((ulong)sum[i + 1] << (26 - 6 * i)) + key[4 + i];
        tags[4 * id + i] = (uint)total;
        total >>= 32;
    }
}
