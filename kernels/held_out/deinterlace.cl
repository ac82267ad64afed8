/* Rebuilds every other line of a frame: along edges where the picture moves, and from nearby frames where it rests. */
static int mismatch(global const uchar *above, global const uchar *below, int slant)
{
    return abs(above[slant - 1] - below[-slant - 1]) + abs(above[slant] - below[-slant]) +
           abs(above[slant + 1] - below[-slant + 1]);
}

kernel void deinterlace(global uchar *out, global const uchar *previous, global const uchar *current,
                        global const uchar *next, int width, int height, int kept_field)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int at = y * width + x;
    if (y % 2 == kept_field || y == 0 || y == height - 1) {
        out[at] = current[at];
        return;
    }

    global const uchar *above = current + at - width;
    global const uchar *below = current + at + width;
    int guess = (above[0] + below[0]) / 2;
    if (x >= 3 && x < width - 3) {
        int least = mismatch(above, below, 0);
        for (int slant = -2; slant <= 2; slant++) {
            if (slant == 0)
                continue;
            int cost = mismatch(above, below, slant);
            if (cost < least) {
                least = cost;
                guess = (above[slant] + below[-slant]) / 2;
            }
        }
    }

    int still = (previous[at] + next[at]) / 2;
    int own_change = abs(previous[at] - next[at]);
    int change_before = abs(previous[at - width] - above[0]) + abs(previous[at + width] - below[0]);
    int change_after = abs(next[at - width] - above[0]) + abs(next[at + width] - below[0]);
    int motion = max(own_change, max(change_before, change_after)) / 2;
    out[at] = clamp(guess, still - motion, still + motion);
}
