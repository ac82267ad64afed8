/* One frame of a change between two clips: the new one opens from the centre, behind rings like those on water. */
constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void ripple_transition(write_only image2d_t out, read_only image2d_t leaving, read_only image2d_t entering,
                              float progress, float amplitude, float rings)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float2 position = (convert_float2(place) + 0.5f) / convert_float2(get_image_dim(out));
    float2 outward = position - 0.5f;
    float radius = length(outward);

    float swell = amplitude * sin(M_PI_F * progress);
    float2 shift = outward * swell * sin(2.0f * M_PI_F * rings * (radius - progress));

    float4 old_pixel = read_imagef(leaving, smooth, position + shift);
    float4 new_pixel = read_imagef(entering, smooth, position - shift);
    write_imagef(out, place, mix(new_pixel, old_pixel, smoothstep(progress - 0.3f, progress, radius)));
}
