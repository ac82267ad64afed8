/* Compares two planes of video by SSIM, in windows of 8 by 8 that start every 4 pixels. A group sums its scores. */
#define GROUP_COLUMNS 16
#define GROUP_ROWS 8

static int sum_of(int8 values)
{
    int4 halves = values.lo + values.hi;
    return halves.x + halves.y + halves.z + halves.w;
}

kernel __attribute__((reqd_work_group_size(GROUP_COLUMNS, GROUP_ROWS, 1))) void
ssim_windows(global float *totals, global const uchar *original, global const uchar *coded, int pitch)
{
    local float scores[GROUP_COLUMNS * GROUP_ROWS];
    int corner = 4 * (get_global_id(1) * pitch + get_global_id(0));

    int sum_a = 0, sum_b = 0, squares = 0, products = 0;
    for (int row = 0; row < 8; row++) {
        int8 a = convert_int8(vload8(0, original + corner + row * pitch));
        int8 b = convert_int8(vload8(0, coded + corner + row * pitch));
        sum_a += sum_of(a);
        sum_b += sum_of(b);
        squares += sum_of(a * a + b * b);
        products += sum_of(a * b);
    }

    /* Every term is 64 squared times the usual one, which keeps the sums whole. */
    const float mean_floor = 6.5025f * 4096, variance_floor = 58.5225f * 4096;
    int mean_squares = sum_a * sum_a + sum_b * sum_b;
    int variances = 64 * squares - mean_squares, covariance = 64 * products - sum_a * sum_b;
    int lane = get_local_id(1) * GROUP_COLUMNS + get_local_id(0);
    scores[lane] = (2 * sum_a * sum_b + mean_floor) * (2 * covariance + variance_floor) /
                   ((mean_squares + mean_floor) * (variances + variance_floor));

    for (int active = GROUP_COLUMNS * GROUP_ROWS / 2; active > 0; active >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active)
            scores[lane] += scores[lane + active];
    }
    if (lane == 0)
        totals[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = scores[0];
}
