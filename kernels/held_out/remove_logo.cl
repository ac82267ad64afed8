/* Hides a broadcaster's logo in one plane of a frame, by filling its rectangle from the pixels on the four borders. */
static int sum_of_three(global const uchar *middle, int step)
{
    return middle[-step] + middle[0] + middle[step];
}

kernel void remove_logo(global uchar *out, global const uchar *in, int pitch, int left, int top, int right, int bottom,
                        int feather)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int original = in[y * pitch + x];

    const int depth = min(min(x - left, right - x), min(y - top, bottom - y));
    if (depth <= 0) {
        out[y * pitch + x] = original;
        return;
    }

    const int west = sum_of_three(in + y * pitch + left, pitch);
    const int east = sum_of_three(in + y * pitch + right, pitch);
    const int north = sum_of_three(in + top * pitch + x, 1);
    const int south = sum_of_three(in + bottom * pitch + x, 1);
    const int across = (west * (right - x) + east * (x - left)) / (right - left);
    const int down = (north * (bottom - y) + south * (y - top)) / (bottom - top);

    const int across_weight = (y - top) * (bottom - y);
    const int down_weight = (x - left) * (right - x);
    int filled = (across * across_weight + down * down_weight) / (3 * (across_weight + down_weight));
    if (depth < feather)
        filled = (filled * depth + original * (feather - depth)) / feather;
    out[y * pitch + x] = filled;
}
