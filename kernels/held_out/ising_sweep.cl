/* A Metropolis sweep, in place, over the spins on one colour of a checkerboard, in the Ising model on a torus. */
static float next_uniform(uint *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return (*state >> 8) / 16777216.0f;
}

kernel void ising_sweep(global char *spins, global uint *seeds, int side, int colour, float coldness, float field)
{
    int pair = get_global_id(0);
    int y = get_global_id(1);
    int x = 2 * pair + (y + colour) % 2;

    int neighbours = spins[y * side + (x + 1) % side] + spins[y * side + (x + side - 1) % side] +
                     spins[(y + 1) % side * side + x] + spins[(y + side - 1) % side * side + x];
    int spin = spins[y * side + x];
    float energy_change = 2.0f * spin * (neighbours + field);

    uint state = seeds[y * (side / 2) + pair];
    if (energy_change <= 0.0f || next_uniform(&state) < exp(-coldness * energy_change))
        spins[y * side + x] = -spin;
    seeds[y * (side / 2) + pair] = state;
}
