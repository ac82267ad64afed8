/* A round of a one-sided singular value decomposition: each group rotates a pair of columns to be orthogonal. */
#define GROUP 128

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
svd_rotations(global float *matrix, global const int2 *pairs, int rows, float tolerance)
{
    local float first_norms[GROUP], second_norms[GROUP], products[GROUP];
    const int lane = get_local_id(0);
    const int2 pair = pairs[get_group_id(0)];
    global float *first = matrix + pair.x * rows;
    global float *second = matrix + pair.y * rows;

    float alpha = 0.0f, beta = 0.0f, gamma = 0.0f;
    for (int row = lane; row < rows; row += GROUP) {
        alpha += first[row] * first[row];
        beta += second[row] * second[row];
        gamma += first[row] * second[row];
    }
    first_norms[lane] = alpha;
    second_norms[lane] = beta;
    products[lane] = gamma;
    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active) {
            first_norms[lane] += first_norms[lane + active];
            second_norms[lane] += second_norms[lane + active];
            products[lane] += products[lane + active];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    alpha = first_norms[0];
    beta = second_norms[0];
    gamma = products[0];
    if (fabs(gamma) <= tolerance * sqrt(alpha * beta))
        return;

    const float zeta = (beta - alpha) / (2.0f * gamma);
    const float tangent = copysign(1.0f, zeta) / (fabs(zeta) + hypot(1.0f, zeta));
    const float cosine = 1.0f / sqrt(1.0f + tangent * tangent), sine = cosine * tangent;
    for (int row = lane; row < rows; row += GROUP) {
        const float a = first[row], b = second[row];
        first[row] = cosine * a - sine * b;
        second[row] = sine * a + cosine * b;
    }
}
