/* Makes the SM3 digest of each record. All records have the same length, which is given in words. */
static uint big_endian(uint word)
{
    return rotate(word & 0x00ff00ffu, 24u) | rotate(word & 0xff00ff00u, 8u);
}

static void compress(uint *state, uint *w)
{
    for (int i = 16; i < 68; i++) {
        uint x = w[i - 16] ^ w[i - 9] ^ rotate(w[i - 3], 15u);
        w[i] = x ^ rotate(x, 15u) ^ rotate(x, 23u) ^ rotate(w[i - 13], 7u) ^ w[i - 6];
    }

    uint a = state[0], b = state[1], c = state[2], d = state[3];
    uint e = state[4], f = state[5], g = state[6], h = state[7];
    for (uint i = 0; i < 64; i++) {
        uint stirred = rotate(rotate(a, 12u) + e + rotate(i < 16 ? 0x79cc4519u : 0x7a879d8au, i), 7u);
        uint majority = i < 16 ? a ^ b ^ c : (a & b) | (a & c) | (b & c);
        uint choice = i < 16 ? e ^ f ^ g : (e & f) | (~e & g);
        uint left = majority + d + (stirred ^ rotate(a, 12u)) + (w[i] ^ w[i + 4]);
        uint right = choice + h + stirred + w[i];
        d = c;
        c = rotate(b, 9u);
        b = a;
        a = left;
        h = g;
        g = rotate(f, 19u);
        f = e;
        e = right ^ rotate(right, 9u) ^ rotate(right, 17u);
    }

    state[0] ^= a;
    state[1] ^= b;
    state[2] ^= c;
    state[3] ^= d;
    state[4] ^= e;
    state[5] ^= f;
    state[6] ^= g;
    state[7] ^= h;
}

kernel void sm3(global uint *digests, global const uint *records, int length)
{
    const size_t id = get_global_id(0);
    uint state[8] = {0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600, 0xa96f30bc, 0x163138aa, 0xe38dee4d, 0xb0fb0e4e};

    const int blocks = (length + 2) / 16 + 1;
    for (int block = 0; block < blocks; block++) {
        uint w[68];
        for (int i = 0; i < 16; i++) {
            int at = 16 * block + i;
            if (at < length)
                w[i] = big_endian(records[id * length + at]);
            else
                w[i] = at == length ? 0x80000000 : 0;
        }
        if (block == blocks - 1)
            w[15] = 32 * length;
        compress(state, w);
    }
    for (int i = 0; i < 8; i++)
        digests[8 * id + i] = big_endian(state[i]);
}
