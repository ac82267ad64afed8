/* A step of QR factorisation: reflects the columns to the right of the pivot. A group takes a strip of 16 of them. */
#define STRIP 16
#define SLICES 8

kernel void householder(global float *matrix, global const float *reflector, float scale, int rows, int columns,
                        int pivot)
{
    local float partial[SLICES][STRIP];
    const int lane = get_local_id(0);
    const int slice = get_local_id(1);
    const int column = pivot + 1 + get_global_id(0);

    float sum = 0.0f;
    if (column < columns)
        for (int row = pivot + slice; row < rows; row += SLICES)
            sum += reflector[row] * matrix[row * columns + column];
    partial[slice][lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    float projection = 0.0f;
    for (int i = 0; i < SLICES; i++)
        projection += partial[i][lane];
    projection *= scale;

    if (column < columns)
        for (int row = pivot + slice; row < rows; row += SLICES)
            matrix[row * columns + column] -= projection * reflector[row];
}
