/* SIFT's keypoints: the extrema among three differences of Gaussians, with their offsets and contrasts. */
#define AT(layer, dx, dy) layer[(y + (dy)) * width + x + (dx)]

kernel void scale_extrema(global float4 *keypoints, global const float *finer, global const float *middle,
                          global const float *coarser, int width, int height, float least_contrast, float edge_ratio)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    AT(keypoints, 0, 0) = 0.0f;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return;

    const float value = AT(middle, 0, 0);
    if (fabs(value) < least_contrast)
        return;
    float low = value, high = value;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            low = fmin(fmin(low, AT(finer, i, j)), fmin(AT(middle, i, j), AT(coarser, i, j)));
            high = fmax(fmax(high, AT(finer, i, j)), fmax(AT(middle, i, j), AT(coarser, i, j)));
        }
    if (value != (value > 0.0f ? high : low))
        return;

    const float xx = AT(middle, 1, 0) + AT(middle, -1, 0) - 2.0f * value;
    const float yy = AT(middle, 0, 1) + AT(middle, 0, -1) - 2.0f * value;
    const float xy = 0.25f * (AT(middle, 1, 1) - AT(middle, -1, 1) - AT(middle, 1, -1) + AT(middle, -1, -1));
    /* A point on an edge curves one way only, and cannot be placed along it. */
    if ((xx + yy) * (xx + yy) * edge_ratio >= (edge_ratio + 1.0f) * (edge_ratio + 1.0f) * (xx * yy - xy * xy))
        return;

    const float ss = AT(coarser, 0, 0) + AT(finer, 0, 0) - 2.0f * value;
    const float xs = 0.25f * (AT(coarser, 1, 0) - AT(coarser, -1, 0) - AT(finer, 1, 0) + AT(finer, -1, 0));
    const float ys = 0.25f * (AT(coarser, 0, 1) - AT(coarser, 0, -1) - AT(finer, 0, 1) + AT(finer, 0, -1));
    const float3 slope = 0.5f * (float3)(AT(middle, 1, 0) - AT(middle, -1, 0), AT(middle, 0, 1) - AT(middle, 0, -1),
                                         AT(coarser, 0, 0) - AT(finer, 0, 0));
    const float3 a = (float3)(xx, xy, xs), b = (float3)(xy, yy, ys), c = (float3)(xs, ys, ss);
    const float determinant = dot(a, cross(b, c));
    const float3 offset = -(slope.x * cross(b, c) + slope.y * cross(c, a) + slope.z * cross(a, b)) / determinant;
    if (all(fabs(offset) < 0.6f))
        AT(keypoints, 0, 0) = (float4)(offset, value + 0.5f * dot(slope, offset));
}
