/* Each work-item inverts a matrix of 4 by 4, by the Gauss-Jordan method with partial pivoting. */
#define ORDER 4

kernel void invert_matrices(global float *inverses, global const float *matrices, int count)
{
    int id = get_global_id(0);
    if (id >= count)
        return;

    float work[ORDER][2 * ORDER];
    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++) {
            work[i][j] = matrices[(id * ORDER + i) * ORDER + j];
            work[i][ORDER + j] = i == j ? 1.0f : 0.0f;
        }

    for (int k = 0; k < ORDER; k++) {
        int pivot = k;
        for (int i = k + 1; i < ORDER; i++)
            if (fabs(work[i][k]) > fabs(work[pivot][k]))
                pivot = i;
        if (pivot != k)
            for (int j = 0; j < 2 * ORDER; j++) {
                float kept = work[k][j];
                work[k][j] = work[pivot][j];
                work[pivot][j] = kept;
            }

        float scale = 1.0f / work[k][k];
        for (int j = 0; j < 2 * ORDER; j++)
            work[k][j] *= scale;
        for (int i = 0; i < ORDER; i++) {
            if (i == k)
                continue;
            float factor = work[i][k];
            for (int j = 0; j < 2 * ORDER; j++)
                work[i][j] -= factor * work[k][j];
        }
    }

    for (int i = 0; i < ORDER; i++)
        for (int j = 0; j < ORDER; j++)
            inverses[(id * ORDER + i) * ORDER + j] = work[i][ORDER + j];
}
