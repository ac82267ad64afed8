/* Undoes a lens's barrel distortion and its colour fringes, by reading each channel at its own radius. */
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void lens_correction(write_only image2d_t out, read_only image2d_t in, float quadratic, float quartic,
                            float red_scale, float blue_scale)
{
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    const int2 size = get_image_dim(out);
    if (place.x >= size.x || place.y >= size.y)
        return;

    const float2 centre = 0.5f * convert_float2(size);
    float2 offset = convert_float2(place) + 0.5f - centre;
    const float radius_squared = dot(offset, offset) / dot(centre, centre);
    offset *= 1.0f + radius_squared * (quadratic + radius_squared * quartic);

    float4 pixel = read_imagef(in, smooth, centre + offset);
    pixel.x = read_imagef(in, smooth, centre + offset * red_scale).x;
    pixel.z = read_imagef(in, smooth, centre + offset * blue_scale).z;
    write_imagef(out, place, pixel);
}
