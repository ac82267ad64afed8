/* A depthwise 3 by 3 convolution with a bias and ReLU6. The layer's shape is fixed when the kernel is built. */
#define PLANE_WIDTH 28
#define PLANE_HEIGHT 28
#define FILTER_SIDE 3
#define PADDING 1

kernel void depthwise_layer(global float *out, global const float *in, global const float *filters,
                            global const float *biases)
{
    const uint x = (uint)get_global_id(0) % PLANE_WIDTH;
    const uint y = (uint)get_global_id(0) / PLANE_WIDTH;
    const uint channel = get_global_id(1);
    const uint plane = channel * PLANE_WIDTH * PLANE_HEIGHT;

    float sum = biases[channel];
    for (uint j = 0; j < FILTER_SIDE; j++) {
        const int in_y = (int)(y + j) - PADDING;
        if (in_y < 0 || in_y >= PLANE_HEIGHT)
            continue;
        for (uint i = 0; i < FILTER_SIDE; i++) {
            const int in_x = (int)(x + i) - PADDING;
            if (in_x >= 0 && in_x < PLANE_WIDTH)
                sum += in[plane + in_y * PLANE_WIDTH + in_x] * filters[(channel * FILTER_SIDE + j) * FILTER_SIDE + i];
        }
    }
    out[plane + y * PLANE_WIDTH + x] = fmin(fmax(sum, 0.0f), 6.0f);
}
