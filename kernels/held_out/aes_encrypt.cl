/* Encrypts one block of 16 bytes for each work-item with AES, byte by byte as the standard describes it. */
static uchar times_two(uchar value)
{
    return (value << 1) ^ (value & 0x80 ? 0x1b : 0);
}

static void mix_columns(uchar *state)
{
    for (int column = 0; column < 16; column += 4) {
        uchar a = state[column], b = state[column + 1], c = state[column + 2], d = state[column + 3];
        uchar sum = a ^ b ^ c ^ d;
        state[column] = a ^ sum ^ times_two(a ^ b);
        state[column + 1] = b ^ sum ^ times_two(b ^ c);
        state[column + 2] = c ^ sum ^ times_two(c ^ d);
        state[column + 3] = d ^ sum ^ times_two(d ^ a);
    }
}

kernel void aes_encrypt(global uchar *cipher, global const uchar *plain, constant uchar *round_keys,
                        constant uchar *s_box, int rounds)
{
    int start = get_global_id(0) * 16;
    uchar state[16], shifted[16];
    for (int i = 0; i < 16; i++)
        state[i] = plain[start + i] ^ round_keys[i];

    for (int pass = 1; pass <= rounds; pass++) {
        for (int i = 0; i < 16; i++)
            shifted[i] = s_box[state[(i + 4 * (i % 4)) % 16]];
        if (pass < rounds)
            mix_columns(shifted);
        for (int i = 0; i < 16; i++)
            state[i] = shifted[i] ^ round_keys[16 * pass + i];
    }

    for (int i = 0; i < 16; i++)
        cipher[start + i] = state[i];
}
