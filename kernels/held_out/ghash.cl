/* GCM's hash of each message's ciphertext, under the key of its connection. Keys and hashes are four words each. */
static uint4 field_multiply(uint4 x, uint4 y)
{
    const uint words[4] = {x.s0, x.s1, x.s2, x.s3};
    uint4 product = 0;
    for (int i = 0; i < 4; i++)
        for (int bit = 31; bit >= 0; bit--) {
            /* Masks in place of branches keep the time independent of the key. */
            product ^= y & -(words[i] >> bit & 1);
            const uint reduction = 0xe1000000 & -(y.s3 & 1);
            y.s3 = y.s3 >> 1 | y.s2 << 31;
            y.s2 = y.s2 >> 1 | y.s1 << 31;
            y.s1 = y.s1 >> 1 | y.s0 << 31;
            y.s0 = y.s0 >> 1 ^ reduction;
        }
    return product;
}

static uint load_padded(global const uchar *message, int at, int length)
{
    uint word = 0;
    for (int i = at; i < at + 4; i++)
        word = word << 8 | (i < length ? message[i] : 0);
    return word;
}

kernel void ghash(global uint4 *hashes, global const uint4 *keys, global const uchar *ciphertext,
                  global const int *starts, int count)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;

    global const uchar *message = ciphertext + starts[id];
    const int length = starts[id + 1] - starts[id];
    const uint4 key = keys[id];
    uint4 hash = 0;
    for (int at = 0; at < length; at += 16) {
        const uint4 block = (uint4)(load_padded(message, at, length), load_padded(message, at + 4, length),
                                    load_padded(message, at + 8, length), load_padded(message, at + 12, length));
        hash = field_multiply(hash ^ block, key);
    }
    hash.s3 ^= 8 * length;
    hashes[id] = field_multiply(hash, key);
}
