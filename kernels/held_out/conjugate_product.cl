/* Multiplies a vector by the conjugate transpose of a complex matrix, in doubles. A group takes one column. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define LANES 64

static double2 conjugate_times(double2 a, double2 b)
{
    return (double2)(a.x * b.x + a.y * b.y, a.x * b.y - a.y * b.x);
}

kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void
conjugate_product(global double2 *out, global const double2 *matrix, global const double2 *vector, int rows,
                  double alpha, double beta)
{
    local double2 partial[LANES];
    const int lane = get_local_id(0);
    const int column = get_group_id(0);

    double2 sum = 0.0;
    for (int row = lane; row < rows; row += LANES)
        sum += conjugate_times(matrix[column * rows + row], vector[row]);
    partial[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int active = LANES / 2; active > 0; active >>= 1) {
        if (lane < active)
            partial[lane] += partial[lane + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lane == 0)
        out[column] = alpha * partial[0] + beta * out[column];
}
