/* Decompresses records that are each a block of LZ4. A damaged record gets the size -1. */
static int read_length(global const uchar *in, int *at, int end, int length)
{
    if (length == 15) {
        uchar more = 255;
        while (more == 255 && *at < end) {
            more = in[(*at)++];
            length += more;
        }
    }
    return length;
}

static int decode_block(global uchar *out, int capacity, global const uchar *in, int at, int end)
{
    int size = 0;
    while (at < end) {
        uchar token = in[at++];
        int literals = read_length(in, &at, end, token >> 4);
        if (literals > end - at || literals > capacity - size)
            return -1;
        for (int i = 0; i < literals; i++)
            out[size++] = in[at++];
        if (at == end)
            return size;

        if (end - at < 2)
            return -1;
        int offset = in[at] | in[at + 1] << 8;
        at += 2;
        int length = read_length(in, &at, end, token & 15) + 4;
        if (offset == 0 || offset > size || length > capacity - size)
            return -1;
        for (int i = 0; i < length; i++, size++)
            out[size] = out[size - offset];
    }
    return -1;
}

kernel void lz4_decode(global uchar *out, global int *sizes, global const uchar *in, global const int *starts,
                       int capacity, int count)
{
    int id = get_global_id(0);
    if (id < count)
        sizes[id] = decode_block(out + id * capacity, capacity, in, starts[id], starts[id + 1]);
}
