/* Finds the eigenvalues of symmetric tridiagonal matrices by bisection. A work-item finds one, by its rank. */
static int count_below(global const float *diagonal, global const float *beside, int order, float shift)
{
    int count = 0;
    float pivot = diagonal[0] - shift;
    for (int i = 1; i < order; i++) {
        if (fabs(pivot) < 1e-20f)
            pivot = -1e-20f;
        if (pivot < 0.0f)
            count++;
        pivot = diagonal[i] - shift - beside[i - 1] * beside[i - 1] / pivot;
    }
    return count + (pivot <= 0.0f);
}

kernel void bisect_eigenvalues(global float *eigenvalues, global const float *diagonals,
                               global const float *off_diagonals, int order, float bound, float precision)
{
    const int rank = get_global_id(0);
    const int first = get_global_id(1) * order;

    float low = -bound, high = bound;
    while (high - low > precision) {
        const float middle = 0.5f * (low + high);
        if (count_below(diagonals + first, off_diagonals + first, order, middle) > rank)
            high = middle;
        else
            low = middle;
    }
    eigenvalues[first + rank] = 0.5f * (low + high);
}
