/* SHA-1's compression of one block for each work-item. */
kernel void sha1(global uint *digests, global const uint *blocks)
{
    uint id = get_global_id(0), w[16];
    uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
    for (int i = 0; i < 16; i++)
        w[i] = blocks[id * 16 + i];
    for (int i = 0; i < 80; i++) {
        if (i >= 16)
            w[i & 15] = rotate(w[(i - 3) & 15] ^ w[(i - 8) & 15] ^ w[(i - 14) & 15] ^ w[i & 15], 1u);
        uint f;
        if (i < 20)
            f = ((b & c) | (~b & d)) + 0x5a827999;
        else if (i < 40)
            f = (b ^ c ^ d) + 0x6ed9eba1;
        else if (i < 60)
            f = ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
        else
            f = (b ^ c ^ d) + 0xca62c1d6;
        uint sum = rotate(a, 5u) + f + e + w[i & 15];
        e = d, d = c, c = rotate(b, 30u), b = a, a = sum;
    }
    global uint *out = digests + id * 5;
    out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e;
}
