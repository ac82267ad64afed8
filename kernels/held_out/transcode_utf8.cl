/* Converts documents of valid UTF-8 to UTF-16. A group takes one, and writes it at the offset at which it read it. */
#define GROUP 128

static uint decode(global const uchar *text)
{
    if (text[0] < 0x80)
        return text[0];
    if (text[0] < 0xe0)
        return (text[0] & 0x1f) << 6 | (text[1] & 0x3f);
    if (text[0] < 0xf0)
        return (text[0] & 0x0f) << 12 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
    return (text[0] & 0x07) << 18 | (text[1] & 0x3f) << 12 | (text[2] & 0x3f) << 6 | (text[3] & 0x3f);
}

kernel void transcode_utf8(global ushort *out, global int *lengths, global const uchar *text, global const int *starts)
{
    local int ends[GROUP];
    const int id = get_local_id(0), document = get_group_id(0);
    const int start = starts[document], end = starts[document + 1];

    int written = 0;
    for (int chunk = start; chunk < end; chunk += GROUP) {
        uint code = 0;
        int units = 0;
        if (chunk + id < end && (text[chunk + id] & 0xc0) != 0x80) {
            code = decode(text + chunk + id);
            units = code > 0xffff ? 2 : 1;
        }

        ends[id] = units;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int span = 1; span < GROUP; span *= 2) {
            const int before = id >= span ? ends[id - span] : 0;
            barrier(CLK_LOCAL_MEM_FENCE);
            ends[id] += before;
            barrier(CLK_LOCAL_MEM_FENCE);
        }

        const int at = start + written + ends[id] - units;
        if (units == 1) {
            out[at] = code;
        } else if (units == 2) {
            out[at] = 0xd800 | (code - 0x10000) >> 10;
            out[at + 1] = 0xdc00 | (code & 0x3ff);
        }
        written += ends[GROUP - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        lengths[document] = written;
}
