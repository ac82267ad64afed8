/* One step of a D2Q9 lattice Boltzmann flow on a torus: streaming, then a collision or a bounce off an obstacle. */
constant int velocity_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int velocity_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
constant float rest_share[9] = {
    4.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36,
};

kernel void lattice_boltzmann(global float *next, global const float *now, global const uchar *is_solid, int nx, int ny,
                              float relaxation)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int cell = y * nx + x;

    float f[9], density = 0.0f, ux = 0.0f, uy = 0.0f;
    for (int k = 0; k < 9; k++) {
        int from_x = (x - velocity_x[k] + nx) % nx;
        int from_y = (y - velocity_y[k] + ny) % ny;
        f[k] = now[k * nx * ny + from_y * nx + from_x];
        density += f[k];
        ux += f[k] * velocity_x[k];
        uy += f[k] * velocity_y[k];
    }

    if (is_solid[cell]) {
        for (int k = 0; k < 9; k++)
            next[k * nx * ny + cell] = f[opposite[k]];
    } else {
        ux /= density;
        uy /= density;
        for (int k = 0; k < 9; k++) {
            float along = 3.0f * (velocity_x[k] * ux + velocity_y[k] * uy);
            float balance = rest_share[k] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
            next[k * nx * ny + cell] = f[k] + relaxation * (balance - f[k]);
        }
    }
}
