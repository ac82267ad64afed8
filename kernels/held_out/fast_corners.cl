/* Scores FAST corners: pixels with nine neighbours in a row, on a ring of 16, that are all brighter or all darker. */
constant int ring_x[16] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
constant int ring_y[16] = {-3, -3, -2, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3};

static bool has_arc(uint mask)
{
    mask |= mask << 16;
    for (int start = 0; start < 16; start++)
        if ((mask >> start & 0x1ff) == 0x1ff)
            return true;
    return false;
}

kernel void fast_corners(global int *scores, global const uchar *picture, int columns, int rows, int threshold)
{
    int x = get_global_id(0) + 3;
    int y = get_global_id(1) + 3;
    if (x < columns - 3 && y < rows - 3) {
        global const uchar *centre = picture + mad24(y, columns, x);
        int high = centre[0] + threshold, low = centre[0] - threshold;

        /* Every arc of nine holds the ring's top or its bottom. */
        int top = centre[-3 * columns], bottom = centre[3 * columns];
        if (top >= low && top <= high && bottom >= low && bottom <= high)
            return;

        uint brighter = 0, darker = 0;
        int excess = 0;
        for (int i = 0; i < 16; i++) {
            int value = centre[mad24(ring_y[i], columns, ring_x[i])];
            if (value > high) {
                brighter |= 1 << i;
                excess += value - high;
            } else if (value < low) {
                darker |= 1 << i;
                excess += low - value;
            }
        }
        if (has_arc(brighter) || has_arc(darker))
            scores[mad24(y, columns, x)] = excess;
    }
}
