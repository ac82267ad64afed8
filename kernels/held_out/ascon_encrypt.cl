/* Encrypts sensors' records with Ascon-AEAD128, and appends each one's tag. The length is in words of 64 bits. */
static ulong diffuse(ulong word, ulong first, ulong second)
{
    return word ^ rotate(word, 64 - first) ^ rotate(word, 64 - second);
}

static void permute(ulong *state, int rounds)
{
    for (int i = 12 - rounds; i < 12; i++) {
        state[2] ^= (15 - i) << 4 | i;

        state[0] ^= state[4];
        state[4] ^= state[3];
        state[2] ^= state[1];
        ulong mixed[5];
        for (int j = 0; j < 5; j++)
            mixed[j] = state[j] ^ (~state[(j + 1) % 5] & state[(j + 2) % 5]);

        state[0] = diffuse(mixed[0] ^ mixed[4], 19, 28);
        state[1] = diffuse(mixed[1] ^ mixed[0], 61, 39);
        state[2] = diffuse(~mixed[2], 1, 6);
        state[3] = diffuse(mixed[3] ^ mixed[2], 10, 17);
        state[4] = diffuse(mixed[4], 7, 41);
    }
}

kernel void ascon_encrypt(global ulong *sealed, global const ulong *records, global const ulong *nonces,
                          global const ulong *key, int length)
{
    const size_t id = get_global_id(0);
    global const ulong *in = records + id * length;
    global ulong *out = sealed + id * (length + 2);

    ulong state[5] = {0x00001000808c0001, key[0], key[1], nonces[2 * id], nonces[2 * id + 1]};
    permute(state, 12);
    state[3] ^= key[0];
    state[4] ^= key[1] ^ 0x8000000000000000;

    int at = 0;
    for (; at + 2 <= length; at += 2) {
        out[at] = state[0] ^= in[at];
        out[at + 1] = state[1] ^= in[at + 1];
        permute(state, 8);
    }
    if (at < length) {
        out[at] = state[0] ^= in[at];
        state[1] ^= 1;
    } else {
        state[0] ^= 1;
    }

    state[2] ^= key[0];
    state[3] ^= key[1];
    permute(state, 12);
    out[length] = state[3] ^ key[0];
    out[length + 1] = state[4] ^ key[1];
}
