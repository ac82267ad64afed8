/* Four independent chains keep one thread's pipeline full. */
kernel void dense_mad(global float *values, float scale, float shift, int rounds)
{
    float4 chains = values[get_global_id(0)] + (float4)(0, 1, 2, 3), scales = scale + chains * 0x1p-20f;
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 32; i++)
            chains = mad(chains, scales, shift);
    }
    values[get_global_id(0)] = chains.x + chains.y + chains.z + chains.w;
}
