/* Marks the pixels of a frame that have changed, and updates each one's mixture of Gaussians for the background. */
#define MODES 3

kernel void background_model(global uchar *mask, global float *weights, global float *means, global float *variances,
                             global const uchar *frame, int columns, int rows, float rate)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= columns || y >= rows)
        return;

    int pixel = mad24(y, columns, x), plane = rows * columns;
    float value = frame[pixel], total = 0.0f, least_weight = 2.0f;
    bool has_match = false, is_background = false;
    int weakest = pixel;

    for (int mode = 0; mode < MODES; mode++) {
        int at = mad24(mode, plane, pixel);
        float weight = weights[at] * (1.0f - rate);
        if (!has_match) {
            float offset = value - means[at], variance = variances[at];
            if (offset * offset < 9.0f * variance) {
                has_match = true;
                is_background = weight > 0.2f;
                weight += rate;
                float gain = rate / weight;
                means[at] += gain * offset;
                variances[at] = fmin(fmax(variance + gain * (offset * offset - variance), 4.0f), 75.0f);
            }
        }
        if (weight < least_weight) {
            least_weight = weight;
            weakest = at;
        }
        weights[at] = weight;
        total += weight;
    }

    if (!has_match) {
        total += rate - least_weight;
        weights[weakest] = rate;
        means[weakest] = value;
        variances[weakest] = 15.0f;
    }
    for (int mode = 0; mode < MODES; mode++)
        weights[mad24(mode, plane, pixel)] /= total;
    mask[pixel] = is_background ? 0 : 255;
}
