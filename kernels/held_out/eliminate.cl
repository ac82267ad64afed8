/* One step of Gaussian elimination, in place: takes a multiple of the pivot's row from each row below it. */
kernel void eliminate(global float *matrix, global float *right_side, global float *multipliers, int size, int pivot)
{
    int column = get_global_id(0) + pivot;
    int row = get_global_id(1) + pivot + 1;

    if (row < size && column < size) {
        matrix[row * size + column] -= multipliers[row] * matrix[pivot * size + column];
        if (column == pivot)
            right_side[row] -= multipliers[row] * right_side[pivot];
    }
}
