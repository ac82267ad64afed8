/* Multiplies two tensors of four axes, repeating the second to fit the first. Strides are in bytes. */
kernel void broadcast_multiply(global float *out, global const char *first, global const char *second, int4 shape,
                               int4 first_strides, int4 second_shape, int4 second_strides)
{
    const int row = get_group_id(0);
    const int i1 = row % shape.s1;
    const int i2 = row / shape.s1 % shape.s2;
    const int i3 = row / (shape.s1 * shape.s2);

    first += i1 * first_strides.s1 + i2 * first_strides.s2 + i3 * first_strides.s3;
    second += i1 % second_shape.s1 * second_strides.s1 + i2 % second_shape.s2 * second_strides.s2 +
              i3 % second_shape.s3 * second_strides.s3;
    out += row * shape.s0;

    for (int i0 = get_local_id(0); i0 < shape.s0; i0 += get_local_size(0)) {
        const float a = *(global const float *)(first + i0 * first_strides.s0);
        const float b = *(global const float *)(second + i0 % second_shape.s0 * second_strides.s0);
        out[i0] = a * b;
    }
}
