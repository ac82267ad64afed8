constant sampler_t texels = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void gather(write_only image1d_t vectors, read_only image1d_t scalars)
{
    int i = get_global_id(0);
    int4 gathered = (int4)(read_imagei(scalars, texels, 4 * i).x, read_imagei(scalars, texels, 4 * i + 1).x,
                           read_imagei(scalars, texels, 4 * i + 2).x, read_imagei(scalars, texels, 4 * i + 3).x);
    write_imagei(vectors, i, 2 * gathered);
}
