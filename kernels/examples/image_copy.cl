/* A texel's centre is half a unit from its corner. */

kernel void copy_2d(write_only image2d_t target, read_only image2d_t source, sampler_t sampler)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(target, place, read_imagef(source, sampler, convert_float2(place) + 0.5f));
}

kernel void copy_1d(write_only image1d_t target, read_only image1d_t source, sampler_t sampler)
{
    int place = get_global_id(0);
    write_imagef(target, place, read_imagef(source, sampler, place + 0.5f));
}
