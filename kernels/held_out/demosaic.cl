/* Bilinear interpolation of a Bayer pattern, to packed RGBA. */
static int sensel(global const uchar *raw, int x, int y, int width, int height)
{
    return raw[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void demosaic(global uint *out, global const uchar *raw, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1), own = sensel(raw, x, y, width, height), red, green, blue;
    int across = sensel(raw, x - 1, y, width, height) + sensel(raw, x + 1, y, width, height);
    int down = sensel(raw, x, y - 1, width, height) + sensel(raw, x, y + 1, width, height);
    if ((x ^ y) & 1) {
        green = own;
        red = (y & 1 ? down : across) / 2;
        blue = (y & 1 ? across : down) / 2;
    } else {
        int corners = sensel(raw, x - 1, y - 1, width, height) + sensel(raw, x + 1, y - 1, width, height) +
                      sensel(raw, x - 1, y + 1, width, height) + sensel(raw, x + 1, y + 1, width, height);
        green = (across + down) / 4;
        red = y & 1 ? corners / 4 : own;
        blue = y & 1 ? own : corners / 4;
    }
    out[y * width + x] = red | green << 8 | blue << 16 | 0xffu << 24;
}
