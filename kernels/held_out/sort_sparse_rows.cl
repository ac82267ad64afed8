/* Puts the entries of each row of a sparse matrix in the order of their columns, in place, by Shell's sort. */
constant int gaps[] = {57, 23, 10, 4, 1};

kernel void sort_sparse_rows(global int *columns, global float *values, global const int *row_starts, int rows)
{
    const int row = get_global_id(0);
    if (row >= rows)
        return;

    const int start = row_starts[row], end = row_starts[row + 1];
    for (size_t pass = 0; pass < sizeof gaps / sizeof gaps[0]; pass++) {
        const int gap = gaps[pass];
        for (int i = start + gap; i < end; i++) {
            const int column = columns[i];
            const float value = values[i];
            int hole = i;
            while (hole - gap >= start && columns[hole - gap] > column) {
                columns[hole] = columns[hole - gap];
                values[hole] = values[hole - gap];
                hole -= gap;
            }
            columns[hole] = column;
            values[hole] = value;
        }
    }
}
