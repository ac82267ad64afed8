/* Solves L X = B in place by forward substitution, with a work-item for each column of B. */
kernel void triangular_solve(global float *sides, global const float *lower, int size, int columns)
{
    int column = get_global_id(0);
    if (column >= columns)
        return;

    for (int i = 0; i < size; i++) {
        float rest = sides[i * columns + column];
        for (int k = 0; k < i; k++)
            rest -= lower[i * size + k] * sides[k * columns + column];
        sides[i * columns + column] = rest / lower[i * size + i];
    }
}
