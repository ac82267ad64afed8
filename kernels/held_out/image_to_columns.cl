/* Lays out a layer's patches as the columns of a matrix, so that a matrix product can do its convolution. */
kernel void image_to_columns(global float *columns, global const float *in, int count, int side, int filter_side,
                             int stride, int padding)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;

    const int out_side = (side + 2 * padding - filter_side) / stride + 1;
    const int out_x = id % out_side;
    const int out_y = id / out_side % out_side;
    const int channel = id / out_side / out_side;

    global float *out = columns + (channel * filter_side * filter_side * out_side + out_y) * out_side + out_x;
    for (int j = 0; j < filter_side; j++)
        for (int i = 0; i < filter_side; i++) {
            const int x = out_x * stride - padding + i;
            const int y = out_y * stride - padding + j;
            const int is_inside = x >= 0 && y >= 0 && x < side && y < side;
            out[(j * filter_side + i) * out_side * out_side] = is_inside ? in[(channel * side + y) * side + x] : 0.0f;
        }
}
