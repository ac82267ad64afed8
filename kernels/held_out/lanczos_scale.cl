/* Scales a plane of video with Lanczos weights that the host has tabulated for each column and each row. */
#define TAPS 6

kernel void lanczos_scale(global uchar *out, global const uchar *in, global const float *column_weights,
                          global const float *row_weights, int in_width, int in_height, float ratio)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int left = (int)floor((x + 0.5f) * ratio - 0.5f) - (TAPS / 2 - 1);
    const int top = (int)floor((y + 0.5f) * ratio - 0.5f) - (TAPS / 2 - 1);

    float sum = 0.0f;
    for (int j = 0; j < TAPS; j++) {
        const int row = clamp(top + j, 0, in_height - 1);
        float row_sum = 0.0f;
        for (int i = 0; i < TAPS; i++)
            row_sum += column_weights[x * TAPS + i] * in[row * in_width + clamp(left + i, 0, in_width - 1)];
        sum += row_weights[y * TAPS + j] * row_sum;
    }
    out[y * get_global_size(0) + x] = convert_uchar_sat_rte(sum);
}
