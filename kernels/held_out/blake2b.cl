/* Hashes messages of one block, 128 bytes, to digests of 32 bytes with BLAKE2b. */
constant ulong blake_start[8] = {0x6a09e667f3bcc908UL, 0xbb67ae8584caa73bUL, 0x3c6ef372fe94f82bUL,
                                 0xa54ff53a5f1d36f1UL, 0x510e527fade682d1UL, 0x9b05688c2b3e6c1fUL,
                                 0x1f83d9abfb41bd6bUL, 0x5be0cd19137e2179UL};

constant uchar blake_order[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4}, {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13}, {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11}, {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5}, {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0}};

#define BLAKE_MIX(pair, a, b, c, d)                                  \
    do {                                                             \
        v[a] += v[b] + block[blake_order[pass % 10][2 * pair]];      \
        v[d] = rotate(v[d] ^ v[a], 32UL);                            \
        v[c] += v[d];                                                \
        v[b] = rotate(v[b] ^ v[c], 40UL);                            \
        v[a] += v[b] + block[blake_order[pass % 10][2 * pair + 1]];  \
        v[d] = rotate(v[d] ^ v[a], 48UL);                            \
        v[c] += v[d];                                                \
        v[b] = rotate(v[b] ^ v[c], 1UL);                             \
    } while (0)

kernel void blake2b(global ulong *digests, global const ulong *messages)
{
    size_t id = get_global_id(0);
    ulong block[16], chain[8], v[16];
    for (int i = 0; i < 16; i++)
        block[i] = messages[16 * id + i];
    for (int i = 0; i < 8; i++)
        chain[i] = blake_start[i];
    chain[0] ^= 0x01010020; /* no tree, no key, 32 bytes of digest */

    for (int i = 0; i < 8; i++) {
        v[i] = chain[i];
        v[i + 8] = blake_start[i];
    }
    v[12] ^= 128;
    v[14] = ~v[14]; /* marks the last block */

#pragma unroll
    for (int pass = 0; pass < 12; pass++) {
        BLAKE_MIX(0, 0, 4, 8, 12);
        BLAKE_MIX(1, 1, 5, 9, 13);
        BLAKE_MIX(2, 2, 6, 10, 14);
        BLAKE_MIX(3, 3, 7, 11, 15);
        BLAKE_MIX(4, 0, 5, 10, 15);
        BLAKE_MIX(5, 1, 6, 11, 12);
        BLAKE_MIX(6, 2, 7, 8, 13);
        BLAKE_MIX(7, 3, 4, 9, 14);
    }

    for (int i = 0; i < 4; i++)
        digests[4 * id + i] = chain[i] ^ v[i] ^ v[i + 8];
}
