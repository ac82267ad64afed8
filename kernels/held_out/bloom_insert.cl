/* Adds strings of different lengths to a Bloom filter, at bits that two MurmurHash3 values choose. */
static uint murmur_scramble(uint word)
{
    return rotate(word * 0xcc9e2d51u, 15u) * 0x1b873593u;
}

static uint murmur3(global const uchar *key, uint size, uint seed)
{
    uint hash = seed, at = 0;
    for (; at + 4 <= size; at += 4) {
        uint word = key[at] | key[at + 1] << 8 | key[at + 2] << 16 | (uint)key[at + 3] << 24;
        hash ^= murmur_scramble(word);
        hash = rotate(hash, 13u) * 5 + 0xe6546b64u;
    }

    uint tail = 0;
    for (uint i = size; i > at; i--)
        tail = tail << 8 | key[i - 1];
    hash ^= murmur_scramble(tail) ^ size;

    hash = (hash ^ hash >> 16) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    return hash ^ hash >> 16;
}

kernel void bloom_insert(global uint *filter, global const uchar *text, global const uint *starts, uint strings,
                         uint filter_bits, uint probes)
{
    uint id = get_global_id(0);
    if (id >= strings)
        return;

    uint size = starts[id + 1] - starts[id];
    uint first = murmur3(text + starts[id], size, 0);
    uint stride = murmur3(text + starts[id], size, first);
    for (uint i = 0; i < probes; i++) {
        uint bit = (first + i * stride) % filter_bits;
        atomic_or(&filter[bit / 32], 1u << bit % 32);
    }
}
