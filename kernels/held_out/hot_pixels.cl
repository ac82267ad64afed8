/* Repairs a raw photograph's stuck sensels: those far brighter than enough of their neighbours of the same colour. */
kernel void hot_pixels(global float *out, global uint *repairs, global const float *raw, const int width,
                       const int height, const float threshold, const float ratio, const int least_darker)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const int at = mad24(y, width, x);
    float value = raw[at];
    if (value > threshold && x >= 2 && y >= 2 && x < width - 2 && y < height - 2) {
        const int offsets[4] = {-2, 2, -2 * width, 2 * width};
        int darker = 0;
        float replacement = 0.0f;
        for (int i = 0; i < 4; i++) {
            const float other = raw[at + offsets[i]];
            if (other < ratio * value) {
                darker++;
                replacement = fmax(replacement, other);
            }
        }
        if (darker >= least_darker) {
            value = replacement;
            atomic_inc(repairs);
        }
    }
    out[at] = value;
}
