enum { LANES = 16, ROWS = 8 };

/* A sub-group makes ROWS x LANES of the product. Each lane loads one column of a block of `a`, and hands it round. */
__attribute__((intel_reqd_sub_group_size(LANES))) kernel void gemm_sub_group(global float *c, global const uint *a,
                                                                             global const uint *b, int n)
{
    int column = get_group_id(0) * LANES, row = get_global_id(1) * ROWS;
    float sums[ROWS] = {0};
    for (int k = 0; k < n; k += LANES) {
        float block[ROWS];
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            block[r] = as_float(intel_sub_group_block_read(a + (row + r) * n + k));
#pragma unroll
        for (int lane = 0; lane < LANES; lane++) {
            float factor = as_float(intel_sub_group_block_read(b + (k + lane) * n + column));
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                sums[r] = mad(intel_sub_group_shuffle(block[r], lane), factor, sums[r]);
        }
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++)
        c[(row + r) * n + column + get_sub_group_local_id()] = sums[r];
}
