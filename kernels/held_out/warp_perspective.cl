/* Warps a picture of three bytes a pixel by a homography, with bilinear interpolation and a black border. */
static float sample_or_black(global const uchar *in, int x, int y, int channel, int columns, int rows, int pitch)
{
    return x >= 0 && x < columns && y >= 0 && y < rows ? in[mad24(y, pitch, mad24(x, 3, channel))] : 0;
}

kernel void warp_perspective(global uchar *out, global const uchar *in, constant float *matrix, int columns, int rows,
                             int pitch)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    if (x < columns && y < rows) {
        float depth = matrix[6] * x + matrix[7] * y + matrix[8];
        float scale = depth != 0.0f ? 1.0f / depth : 0.0f;
        float from_x = (matrix[0] * x + matrix[1] * y + matrix[2]) * scale;
        float from_y = (matrix[3] * x + matrix[4] * y + matrix[5]) * scale;
        int left = (int)floor(from_x), top = (int)floor(from_y);
        float across = from_x - left, down = from_y - top;

        for (int channel = 0; channel < 3; channel++) {
            float upper = sample_or_black(in, left, top, channel, columns, rows, pitch) * (1.0f - across) +
                          sample_or_black(in, left + 1, top, channel, columns, rows, pitch) * across;
            float lower = sample_or_black(in, left, top + 1, channel, columns, rows, pitch) * (1.0f - across) +
                          sample_or_black(in, left + 1, top + 1, channel, columns, rows, pitch) * across;
            out[mad24(y, pitch, mad24(x, 3, channel))] = convert_uchar_sat_rte(upper * (1.0f - down) + lower * down);
        }
    }
}
