/* The vertical pass of a box blur: each work-item slides a running sum down a stretch of one column. */
kernel void box_blur(global float4 *out, global const float4 *in, const int width, const int height, const int radius,
                     const int stretch)
{
    const int x = get_global_id(0);
    const int first = get_global_id(1) * stretch;
    const int end = min(first + stretch, height);
    if (x >= width)
        return;

    float4 sum = (float4)(0.0f);
    for (int y = first - radius; y <= first + radius; y++)
        sum += in[clamp(y, 0, height - 1) * width + x];

    for (int y = first; y < end; y++) {
        out[y * width + x] = sum / (float)(2 * radius + 1);
        sum -= in[max(y - radius, 0) * width + x];
        sum += in[min(y + radius + 1, height - 1) * width + x];
    }
}
