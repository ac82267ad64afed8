#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void dense_half(global float *values, float scale, float shift, int rounds)
{
    float4 start = values[get_global_id(0)] + (float4)(0, 1, 2, 3);
    half4 chains = convert_half4(start), scales = convert_half4(scale + start * 0x1p-20f);
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 32; i++)
            chains = mad(chains, scales, (half)shift);
    }
    values[get_global_id(0)] = (float)chains.x + chains.y + chains.z + chains.w;
}
