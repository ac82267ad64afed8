/* Hashes 64-byte messages with TurboSHAKE256, which runs the last 12 rounds of the Keccak permutation. */
constant ulong round_constants[12] = {
    0x000000008000808bUL, 0x800000000000008bUL, 0x8000000000008089UL, 0x8000000000008003UL,
    0x8000000000008002UL, 0x8000000000000080UL, 0x000000000000800aUL, 0x800000008000000aUL,
    0x8000000080008081UL, 0x8000000000008080UL, 0x0000000080000001UL, 0x8000000080008008UL,
};

/* Of the lane at x + 5 y. */
constant uint lane_turns[25] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

kernel void keccak(global ulong *digests, global const ulong *messages)
{
    const size_t id = get_global_id(0);
    ulong state[25] = {0};
    for (int i = 0; i < 8; i++)
        state[i] = messages[id * 8 + i];
    state[8] = 0x1f;
    state[16] = 0x8000000000000000UL;

    for (int pass = 0; pass < 12; pass++) {
        ulong parity[5], moved[25];
#pragma unroll
        for (int x = 0; x < 5; x++)
            parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
#pragma unroll
        for (int i = 0; i < 25; i++) {
            const int x = i % 5, y = i / 5;
            const ulong lane = state[i] ^ parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1UL);
            moved[y + 5 * ((2 * x + 3 * y) % 5)] = rotate(lane, (ulong)lane_turns[i]);
        }
#pragma unroll
        for (int i = 0; i < 25; i++) {
            const int row = i / 5 * 5;
            state[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
        }
        state[0] ^= round_constants[pass];
    }

    for (int i = 0; i < 4; i++)
        digests[id * 4 + i] = state[i];
}
