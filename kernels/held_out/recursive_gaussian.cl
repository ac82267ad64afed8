/* The vertical pass of a recursive Gaussian blur: a work-item filters one column downwards and then upwards. */
kernel void recursive_gaussian(global float4 *out, global const float4 *in, int width, int height, float near_feedback,
                               float far_feedback)
{
    const int x = get_global_id(0);
    if (x >= width)
        return;
    const float gain = 1.0f - near_feedback - far_feedback;

    float4 last = in[x], before_last = last;
    for (int y = 0; y < height; y++) {
        const float4 value = gain * in[y * width + x] + near_feedback * last + far_feedback * before_last;
        out[y * width + x] = value;
        before_last = last;
        last = value;
    }

    before_last = last;
    for (int y = height - 1; y >= 0; y--) {
        const float4 value = gain * out[y * width + x] + near_feedback * last + far_feedback * before_last;
        out[y * width + x] = clamp(value, 0.0f, 1.0f);
        before_last = last;
        last = value;
    }
}
