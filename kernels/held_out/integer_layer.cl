/* A pointwise layer of a network in signed bytes. A work-item makes four channels, and scales them back to bytes. */
kernel void integer_layer(global char *out, global const char *in, global const char *weights, global const int *biases,
                          global const float *scales, int in_channels, int in_zero, int out_zero)
{
    const int pack = get_global_id(0);
    const int pixel = get_global_id(1);
    const int packs = get_global_size(0);

    global const char *inputs = in + pixel * in_channels;
    global const char *filter = weights + 4 * pack * in_channels;

    int4 sums = vload4(pack, biases);
    for (int i = 0; i < in_channels / 4; i++) {
        const int4 values = convert_int4(vload4(i, inputs)) - in_zero;
        const int16 block = convert_int16(vload16(i, filter));
        sums += values.x * block.s0123;
        sums += values.y * block.s4567;
        sums += values.z * block.s89ab;
        sums += values.w * block.scdef;
    }

    const int4 levels = convert_int4_rte(convert_float4(max(sums, 0)) * vload4(pack, scales)) + out_zero;
    vstore4(convert_char4_sat(levels), pixel * packs + pack, out);
}
