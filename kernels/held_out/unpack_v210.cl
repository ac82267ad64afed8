/* Unpacks 10-bit 4:2:2 video, which holds six pixels in four words, into three planes of 16-bit samples. */
kernel void unpack_v210(global ushort *luma, global ushort *blue, global ushort *red, global const uint4 *packed,
                        int width, int blocks_per_line)
{
    int block = get_global_id(0);
    int y = get_global_id(1);
    if (6 * block >= width)
        return;

    uint4 words = packed[y * blocks_per_line + block];
    ushort4 low = convert_ushort4(words & 0x3ff);
    ushort4 middle = convert_ushort4(words >> 10 & 0x3ff);
    ushort4 high = convert_ushort4(words >> 20 & 0x3ff);

    global ushort *line = luma + y * width + 6 * block;
    line[0] = middle.x;
    line[1] = low.y;
    line[2] = high.y;
    line[3] = middle.z;
    line[4] = low.w;
    line[5] = high.w;

    vstore3((ushort3)(low.x, middle.y, high.z), block, blue + y * (width / 2));
    vstore3((ushort3)(high.x, low.z, middle.w), block, red + y * (width / 2));
}
