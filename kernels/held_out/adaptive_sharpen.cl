/* Sharpens a frame with a cross-shaped filter, less where the pixels around are near to black or to white. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void adaptive_sharpen(write_only image2d_t out, read_only image2d_t in, float strength)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));

    float4 centre = read_imagef(in, nearest, place);
    float3 north = read_imagef(in, nearest, place + (int2)(0, -1)).xyz;
    float3 west = read_imagef(in, nearest, place + (int2)(-1, 0)).xyz;
    float3 east = read_imagef(in, nearest, place + (int2)(1, 0)).xyz;
    float3 south = read_imagef(in, nearest, place + (int2)(0, 1)).xyz;

    float3 darkest = min(min(min(north, south), min(west, east)), centre.xyz);
    float3 brightest = max(max(max(north, south), max(west, east)), centre.xyz);

    float3 headroom = min(darkest, 1.0f - brightest) / max(brightest, 0.001f);
    float3 weight = -sqrt(clamp(headroom, 0.0f, 1.0f)) / mix(8.0f, 5.0f, strength);
    float3 sharp = (centre.xyz + weight * (north + west + east + south)) / (1.0f + 4.0f * weight);

    write_imagef(out, place, (float4)(clamp(sharp, 0.0f, 1.0f), centre.w));
}
