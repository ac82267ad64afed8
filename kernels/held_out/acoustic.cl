/* A step of sound through a block of rock. Each work-item marches up one column. */
kernel void acoustic(global float *next, global const float *now, global const float *speed, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), plane = nx * ny;
    if (x < 2 || y < 2 || x >= nx - 2 || y >= ny - 2)
        return;
    for (int z = 2; z < nz - 2; z++) {
        int at = z * plane + y * nx + x;
        float near = now[at - 1] + now[at + 1] + now[at - nx] + now[at + nx] + now[at - plane] + now[at + plane];
        float far = now[at - 2] + now[at + 2] + now[at - 2 * nx] + now[at + 2 * nx] + now[at - 2 * plane] +
                    now[at + 2 * plane];
        next[at] = 2 * now[at] - next[at] + speed[at] * (1.3333f * near - 0.0833f * far - 7.5f * now[at]);
    }
}
