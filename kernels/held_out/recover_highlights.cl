/* Balances the white of a raw Bayer photograph, and rebuilds each clipped site from the other colours around it. */
static int filter_colour(int x, int y, uint layout)
{
    return layout >> 2 * (2 * (y & 1) + (x & 1)) & 3;
}

kernel void recover_highlights(global float *out, global const ushort *raw, constant float *gains, int width,
                               int height, uint layout, int black, int white)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float range = white - black;
    const int colour = filter_colour(x, y, layout);
    float value = max(raw[y * width + x] - black, 0) / range * gains[colour];

    if (raw[y * width + x] >= white) {
        float sums[3] = {0.0f, 0.0f, 0.0f}, counts[3] = {0.0f, 0.0f, 0.0f};
        for (int j = max(y - 1, 0); j <= min(y + 1, height - 1); j++)
            for (int i = max(x - 1, 0); i <= min(x + 1, width - 1); i++) {
                const int near = filter_colour(i, j, layout);
                sums[near] += max(raw[j * width + i] - black, 0) / range * gains[near];
                counts[near] += 1.0f;
            }

        /* Cube roots are near to even steps of lightness. */
        const int one = (colour + 1) % 3, other = (colour + 2) % 3;
        const float mean = 0.5f * (cbrt(sums[one] / counts[one]) + cbrt(sums[other] / counts[other]));
        value = fmax(value, mean * mean * mean);
    }
    out[y * width + x] = value;
}
