/* Pooling over planes, with the place of each maximum, as a framework's generic kernel does it. */
kernel void max_pool(global float *out, global int *places, global const float *in, int side, int pooled_side,
                     int window, int stride)
{
    int index = get_global_id(0), px = index % pooled_side, py = index / pooled_side % pooled_side;
    global const float *plane = in + index / pooled_side / pooled_side * side * side;
    int left = max(px * stride - 1, 0), right = min(px * stride - 1 + window, side);
    int top = max(py * stride - 1, 0), bottom = min(py * stride - 1 + window, side), place = -1;
    float best = -1e30f;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            if (plane[y * side + x] > best) {
                place = y * side + x;
                best = plane[place];
            }
    out[index] = best;
    places[index] = place;
}
