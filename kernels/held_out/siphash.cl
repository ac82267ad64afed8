/* Hashes strings of different lengths with SipHash-2-4 under one key, as a hash table does with its keys. */
static void sip_round(ulong *v)
{
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate(v[1], 13UL) ^ v[0];
    v[3] = rotate(v[3], 16UL) ^ v[2];
    v[0] = rotate(v[0], 32UL);
    v[2] += v[1];
    v[0] += v[3];
    v[1] = rotate(v[1], 17UL) ^ v[2];
    v[3] = rotate(v[3], 21UL) ^ v[0];
    v[2] = rotate(v[2], 32UL);
}

static void sip_absorb(ulong *v, ulong word)
{
    v[3] ^= word;
    sip_round(v);
    sip_round(v);
    v[0] ^= word;
}

static ulong little_endian(global const uchar *data, uint size)
{
    ulong word = 0;
    for (uint i = 0; i < size; i++)
        word |= (ulong)data[i] << 8 * i;
    return word;
}

kernel void siphash(global ulong *hashes, global const uchar *text, global const uint *starts, uint strings,
                    ulong key_low, ulong key_high)
{
    uint id = get_global_id(0);
    if (id >= strings)
        return;

    ulong v[4] = {key_low ^ 0x736f6d6570736575UL, key_high ^ 0x646f72616e646f6dUL, key_low ^ 0x6c7967656e657261UL,
                  key_high ^ 0x7465646279746573UL};
    global const uchar *data = text + starts[id];
    uint size = starts[id + 1] - starts[id];
    for (uint i = 0; i < size / 8; i++, data += 8)
        sip_absorb(v, little_endian(data, 8));
    sip_absorb(v, little_endian(data, size % 8) | (ulong)size << 56);

    v[2] ^= 0xff;
    for (int i = 0; i < 4; i++)
        sip_round(v);
    hashes[id] = v[0] ^ v[1] ^ v[2] ^ v[3];
}
