/* The last step of CLAHE: maps each pixel through the tables of the four nearest tiles, and blends the results. */
kernel void equalise_tiles(global uchar *out, global const uchar *in, global const uchar *tables, int width, int height,
                           int tile_width, int tile_height, int tiles)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float tile_x = (float)x / tile_width - 0.5f;
    const float tile_y = (float)y / tile_height - 0.5f;
    int left = (int)floor(tile_x), top = (int)floor(tile_y);
    const float across = tile_x - left, down = tile_y - top;
    const int right = min(left + 1, tiles - 1), bottom = min(top + 1, tiles - 1);
    left = max(left, 0);
    top = max(top, 0);

    const int at = mad24(y, width, x);
    const int level = in[at];
    float sum = tables[mad24(top, tiles, left) * 256 + level] * (1.0f - across) * (1.0f - down);
    sum += tables[mad24(top, tiles, right) * 256 + level] * across * (1.0f - down);
    sum += tables[mad24(bottom, tiles, left) * 256 + level] * (1.0f - across) * down;
    sum += tables[mad24(bottom, tiles, right) * 256 + level] * across * down;
    out[at] = convert_uchar_sat_rte(sum);
}
