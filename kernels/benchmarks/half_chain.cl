#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* Every multiply-add waits for the one before. */
kernel void half_chain(global float *values, float one, int rounds)
{
    half chain = values[get_global_id(0)], step = one + chain * 0x1p-20f;
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 32; i++)
            chain = mad(chain, step, step);
    }
    values[get_global_id(0)] = chain;
}
