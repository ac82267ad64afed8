/* Each work-item solves a small positive definite system by Cholesky's method, in doubles. Systems are interleaved. */
#define UNKNOWNS 6

kernel void cholesky_solve(global double *solutions, global const double *matrices, global const double *right_sides,
                           int count)
{
    int id = get_global_id(0);
    if (id >= count)
        return;

    double lower[UNKNOWNS][UNKNOWNS], x[UNKNOWNS];
    for (int i = 0; i < UNKNOWNS; i++) {
        for (int j = 0; j <= i; j++) {
            double sum = matrices[(i * UNKNOWNS + j) * count + id];
            for (int k = 0; k < j; k++)
                sum -= lower[i][k] * lower[j][k];
            lower[i][j] = i == j ? sqrt(sum) : sum / lower[j][j];
        }
    }

    for (int i = 0; i < UNKNOWNS; i++) {
        double sum = right_sides[i * count + id];
        for (int k = 0; k < i; k++)
            sum -= lower[i][k] * x[k];
        x[i] = sum / lower[i][i];
    }
    for (int i = UNKNOWNS - 1; i >= 0; i--) {
        for (int k = i + 1; k < UNKNOWNS; k++)
            x[i] -= lower[k][i] * x[k];
        x[i] /= lower[i][i];
        solutions[i * count + id] = x[i];
    }
}
