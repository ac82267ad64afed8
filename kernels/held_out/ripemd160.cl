/* Hashes digests of 32 bytes with RIPEMD-160, as the last step from a public key to a wallet's address does. */
constant uchar ripemd_words[2][80] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
     7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8,
     3, 10, 14, 4, 9, 15, 8, 1, 2, 7, 0, 6, 13, 11, 5, 12,
     1, 9, 11, 10, 0, 8, 12, 4, 13, 3, 7, 15, 14, 5, 6, 2,
     4, 0, 5, 9, 7, 12, 2, 10, 14, 1, 3, 8, 11, 6, 15, 13},
    {5, 14, 7, 0, 9, 2, 11, 4, 13, 6, 15, 8, 1, 10, 3, 12,
     6, 11, 3, 7, 0, 13, 5, 10, 14, 15, 8, 12, 4, 9, 1, 2,
     15, 5, 1, 3, 7, 14, 6, 9, 11, 8, 12, 2, 10, 0, 4, 13,
     8, 6, 4, 1, 3, 11, 15, 0, 5, 12, 2, 13, 9, 7, 10, 14,
     12, 15, 10, 4, 1, 5, 8, 7, 6, 2, 13, 14, 0, 3, 9, 11}};

/* By round, and then by the word of the message. */
constant uchar ripemd_turns[5][16] = {{11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
                                      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
                                      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
                                      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
                                      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5}};

constant uint ripemd_constants[2][5] = {{0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e},
                                        {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0}};

constant uint ripemd_start[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};

static uint ripemd_function(int which, uint x, uint y, uint z)
{
    switch (which) {
    case 0: return x ^ y ^ z;
    case 1: return (x & y) | (~x & z);
    case 2: return (x | ~y) ^ z;
    case 3: return (x & z) | (y & ~z);
    default: return x ^ (y | ~z);
    }
}

static void ripemd_step(uint *state, const uint *block, int line, int i)
{
    int stage = i / 16, word = ripemd_words[line][i];
    uint sum = state[0] + ripemd_function(line ? 4 - stage : stage, state[1], state[2], state[3]) + block[word] +
               ripemd_constants[line][stage];
    sum = rotate(sum, (uint)ripemd_turns[stage][word]) + state[4];
    state[0] = state[4];
    state[4] = state[3];
    state[3] = rotate(state[2], 10u);
    state[2] = state[1];
    state[1] = sum;
}

kernel void ripemd160(global uint *hashes, global const uint *digests)
{
    size_t id = get_global_id(0);
    uint block[16] = {0}, left[5], right[5];
    for (int i = 0; i < 8; i++)
        block[i] = digests[8 * id + i];
    block[8] = 0x80;
    block[14] = 256;
    for (int i = 0; i < 5; i++)
        left[i] = right[i] = ripemd_start[i];

#pragma unroll
    for (int i = 0; i < 80; i++) {
        ripemd_step(left, block, 0, i);
        ripemd_step(right, block, 1, i);
    }

    for (int i = 0; i < 5; i++)
        hashes[5 * id + i] = ripemd_start[(i + 1) % 5] + left[(i + 2) % 5] + right[(i + 3) % 5];
}
