/* Pools each region of interest of a feature map into a small square, from bilinear samples, as RoIAlign does. */
static float sample_feature(global const float *plane, int side, float x, float y)
{
    if (x < -1.0f || x > side || y < -1.0f || y > side)
        return 0.0f;
    x = fmax(x, 0.0f);
    y = fmax(y, 0.0f);
    int left = min((int)x, side - 1), top = min((int)y, side - 1);
    int right = min(left + 1, side - 1), bottom = min(top + 1, side - 1);
    float across = x - left, down = y - top;
    return (1.0f - down) * ((1.0f - across) * plane[top * side + left] + across * plane[top * side + right]) +
           down * ((1.0f - across) * plane[bottom * side + left] + across * plane[bottom * side + right]);
}

kernel void region_align(global float *out, global const float *features, global const float *regions, int side,
                         int channels, int bins, int samples, float scale)
{
    int id = get_global_id(0);
    int bin_x = id % bins;
    int bin_y = id / bins % bins;
    int channel = id / (bins * bins) % channels;
    global const float *region = regions + 4 * (id / (bins * bins * channels));

    float left = region[0] * scale - 0.5f, top = region[1] * scale - 0.5f;
    float bin_width = fmax((region[2] - region[0]) * scale, 1.0f) / bins;
    float bin_height = fmax((region[3] - region[1]) * scale, 1.0f) / bins;

    float sum = 0.0f;
    for (int j = 0; j < samples; j++) {
        float y = top + (bin_y + (j + 0.5f) / samples) * bin_height;
        for (int i = 0; i < samples; i++) {
            float x = left + (bin_x + (i + 0.5f) / samples) * bin_width;
            sum += sample_feature(features + channel * side * side, side, x, y);
        }
    }
    out[id] = sum / (samples * samples);
}
