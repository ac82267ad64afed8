/* Prints a scanned colour negative: takes away the film's tint, exposes the paper, and rolls off the highlights. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void invert_negative(write_only image2d_t out, read_only image2d_t in, const float4 film_base,
                            const float4 density_range, const float exposure, const float paper_grade,
                            const float shoulder)
{
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    if (place.x >= get_image_width(in) || place.y >= get_image_height(in))
        return;

    const float4 scanned = read_imagef(in, nearest, place);
    const float4 density = log10(film_base / fmax(scanned, 1e-6f)) / density_range;
    const float4 exposed = fmax(exposure * (1.0f - exp10(-density)), 0.0f);
    const float4 printed = pow(exposed, (float4)paper_grade);

    const float headroom = 1.0f - shoulder;
    const float4 compressed = 1.0f - headroom * exp((shoulder - printed) / headroom);
    const float4 result = select(printed, compressed, printed > shoulder);
    write_imagef(out, place, (float4)(result.xyz, scanned.w));
}
