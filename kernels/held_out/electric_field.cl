/* Advances, in place, the electric field on a three-dimensional Yee grid of lossy materials, by the FDTD method. */
kernel void electric_field(global float *electric, global const float *magnetic, global const uchar *materials,
                           constant float *decays, constant float *gains, int width, int height, int depth)
{
    int x = get_global_id(0);
    int y = get_global_id(1) % height;
    int z = get_global_id(1) / height;
    if (x < 1 || x >= width || y < 1 || z < 1 || z >= depth)
        return;

    int plane = width * height, cells = plane * depth;
    global const float *hx = magnetic, *hy = magnetic + cells, *hz = magnetic + 2 * cells;
    global float *ex = electric, *ey = electric + cells, *ez = electric + 2 * cells;

    int at = z * plane + y * width + x;
    float decay = decays[materials[at]], gain = gains[materials[at]];
    ex[at] = decay * ex[at] + gain * (hz[at] - hz[at - width] - hy[at] + hy[at - plane]);
    ey[at] = decay * ey[at] + gain * (hx[at] - hx[at - plane] - hz[at] + hz[at - 1]);
    ez[at] = decay * ez[at] + gain * (hy[at] - hy[at - 1] - hx[at] + hx[at - width]);
}
