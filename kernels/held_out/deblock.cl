/* Smooths, in place, the small steps that compression leaves at the vertical edges between blocks of 8 by 8 pixels. */
kernel void deblock(global uchar *plane, global const uchar *quantisers, int width, int height, int flatness)
{
    int block = get_global_id(0);
    int y = get_global_id(1);
    if (block == 0 || block >= width / 8 || y >= height)
        return;

    global const uchar *pair = quantisers + y / 8 * (width / 8) + block;
    int quantiser = (pair[-1] + pair[0] + 1) >> 1;
    global uchar *edge = plane + y * width + 8 * block;
    int p2 = edge[-3], p1 = edge[-2], p0 = edge[-1];
    int q0 = edge[0], q1 = edge[1], q2 = edge[2];

    /* A large step, or detail beside it, belongs to the picture. */
    int jump = abs(p0 - q0), left_detail = abs(p1 - p0), right_detail = abs(q1 - q0);
    if (jump >= 2 * quantiser || left_detail >= flatness || right_detail >= flatness)
        return;

    int left_slope = abs(p2 - p0), right_slope = abs(q2 - q0);
    if (jump < quantiser / 4 + 2 && left_slope < flatness && right_slope < flatness) {
        edge[-2] = (p2 + p1 + p0 + q0 + 2) >> 2;
        edge[-1] = (p2 + 2 * (p1 + p0 + q0) + q1 + 4) >> 3;
        edge[0] = (q2 + 2 * (q1 + q0 + p0) + p1 + 4) >> 3;
        edge[1] = (q2 + q1 + q0 + p0 + 2) >> 2;
    } else {
        int limit = quantiser / 4 + 1;
        int change = clamp((4 * (q0 - p0) + p1 - q1 + 4) >> 3, -limit, limit);
        edge[-1] = clamp(p0 + change, 0, 255);
        edge[0] = clamp(q0 - change, 0, 255);
    }
}
