/* Lucas and Kanade's flow, over a window of 5 x 5. */
kernel void optical_flow(global float *flow, global const float *before, global const float *after, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < 3 || y < 3 || x >= width - 3 || y >= height - 3)
        return;
    float xx = 0.01f, xy = 0, yy = 0.01f, xt = 0, yt = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++) {
            int at = (y + j) * width + x + i;
            float dx = before[at + 1] - before[at - 1], dy = before[at + width] - before[at - width];
            float dt = after[at] - before[at];
            xx += dx * dx, xy += dx * dy, yy += dy * dy, xt += dx * dt, yt += dy * dt;
        }
    float determinant = xx * yy - xy * xy;
    flow[2 * (y * width + x)] = (xy * yt - yy * xt) / determinant;
    flow[2 * (y * width + x) + 1] = (xy * xt - xx * yt) / determinant;
}
