/* A 3 by 3 convolution with a bias and a leaky ReLU. Channels are packed in fours, and a work-item makes one pack. */
kernel void convolution_layer(global float4 *out, global const float4 *in, global const float4 *filters,
                              global const float4 *biases, int width, int height, int in_packs)
{
    const int x = (int)get_global_id(0) % width;
    const int y = (int)get_global_id(0) / width;
    const int out_pack = get_global_id(1);
    if (y >= height)
        return;

    float4 sum = biases[out_pack];
    for (int pack = 0; pack < in_packs; pack++) {
        for (int j = 0; j < 3; j++) {
            for (int i = 0; i < 3; i++) {
                const int in_x = x + i - 1, in_y = y + j - 1;
                if (in_x < 0 || in_x >= width || in_y < 0 || in_y >= height)
                    continue;
                const float4 value = in[(pack * height + in_y) * width + in_x];
                global const float4 *filter = filters + ((out_pack * in_packs + pack) * 9 + j * 3 + i) * 4;
                sum = mad((float4)value.x, filter[0], sum);
                sum = mad((float4)value.y, filter[1], sum);
                sum = mad((float4)value.z, filter[2], sum);
                sum = mad((float4)value.w, filter[3], sum);
            }
        }
    }
    out[(out_pack * height + y) * width + x] = select(0.1f * sum, sum, sum > 0.0f);
}
