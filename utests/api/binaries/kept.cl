/* The source of the kept binaries. It has a record of every kind. The binaries are never made again: they stand for
 * what users have stored. A new version of the format adds a folder. */
constant int primes[] = {2, 3, 5, 7};
constant int *constant ends[] = {&primes[0], &primes[3]};

kernel void k(global int *out, int divisor, local int *exchange, read_only image2d_t image, sampler_t sampler)
{
    const sampler_t literal = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    volatile int table[64];
    int id = get_global_id(0), lane = get_local_id(0);
    for (int i = 0; i < 64; i++)
        table[i] = i * id;
    exchange[lane] = *ends[id & 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[id] = exchange[lane ^ 1] + table[id % divisor] + get_image_width(image) +
              read_imagei(image, literal, (int2)(id, 0)).x + read_imagei(image, sampler, (int2)(0, 0)).x;
}
