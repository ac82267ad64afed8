/* Smoothed particles in a plane, sorted by the cell that they lie in. Each sums over the nine cells around it. */
kernel void fluid_density(global float *densities, global const float *places, global const uint *starts, int side)
{
    int own = get_global_id(0);
    float x = places[2 * own], y = places[2 * own + 1], sum = 0;
    for (int row = max((int)y - 1, 0); row <= min((int)y + 1, side - 1); row++)
        for (int column = max((int)x - 1, 0); column <= min((int)x + 1, side - 1); column++)
            for (uint other = starts[row * side + column]; other < starts[row * side + column + 1]; other++) {
                float dx = places[2 * other] - x, dy = places[2 * other + 1] - y, square = dx * dx + dy * dy;
                if (square < 1) {
                    float rest = 1 - sqrt(square);
                    sum += rest * rest * rest;
                }
            }
    densities[own] = sum;
}
