/* Computes y = alpha A x + beta B x with a work-item for each row, which sums straight into global memory. */
kernel void matrix_vector_sum(global float *y, global float *scratch, global float *matrices, global float *x,
                              float alpha, float beta, int rows, int columns)
{
    int i = get_global_id(0);
    global float *a = matrices, *b = matrices + rows * columns;

    if (i < rows) {
        scratch[i] = 0;
        y[i] = 0;
        for (int j = 0; j < columns; j++) {
            scratch[i] += a[i * columns + j] * x[j];
            y[i] += b[i * columns + j] * x[j];
        }
        y[i] = alpha * scratch[i] + beta * y[i];
    }
}
