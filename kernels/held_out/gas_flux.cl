/* Rusanov's flux between neighbouring cells of a gas, in doubles. A cell has a density, a speed and a pressure. */
kernel void gas_flux(global double *fluxes, global const double *cells, int count, double ratio)
{
    int face = get_global_id(0);
    double state[2][3], flux[2][3], fastest = 0;
    for (int side = 0; side < 2; side++) {
        int cell = min(face + side, count - 1);
        double density = cells[cell], speed = cells[count + cell], pressure = cells[2 * count + cell];
        double energy = pressure / (ratio - 1) + density * speed * speed / 2;
        state[side][0] = density, state[side][1] = density * speed, state[side][2] = energy;
        flux[side][0] = density * speed, flux[side][1] = density * speed * speed + pressure;
        flux[side][2] = (energy + pressure) * speed;
        fastest = fmax(fastest, fabs(speed) + sqrt(ratio * pressure / density));
    }
    for (int i = 0; i < 3; i++)
        fluxes[i * count + face] = (flux[0][i] + flux[1][i] - fastest * (state[1][i] - state[0][i])) / 2;
}
