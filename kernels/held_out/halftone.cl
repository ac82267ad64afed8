/* Imitates printing in four inks, each with a screen of round dots at its own angle. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float ink_cover(float2 place, float amount, float degrees_turned, float period, float softness)
{
    float angle = radians(degrees_turned);
    float u = (place.x * cos(angle) + place.y * sin(angle)) / period;
    float v = (place.y * cos(angle) - place.x * sin(angle)) / period;
    float from_dot = length((float2)(u - floor(u), v - floor(v)) - 0.5f);
    float radius = sqrt(amount / 2.0f);
    return 1.0f - smoothstep(radius - softness, radius + softness, from_dot);
}

kernel void halftone(write_only image2d_t out, read_only image2d_t in, float period, float softness, float first_angle)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 place = convert_float2(at);
    float4 pixel = read_imagef(in, nearest, at);

    float3 inks = 1.0f - pixel.xyz;
    float black = fmin(inks.x, fmin(inks.y, inks.z));
    inks -= black;

    float3 cover;
    cover.x = ink_cover(place, inks.x, first_angle, period, softness);
    cover.y = ink_cover(place, inks.y, first_angle + 60.0f, period, softness);
    cover.z = ink_cover(place, inks.z, first_angle - 15.0f, period, softness);
    black = ink_cover(place, black, first_angle + 30.0f, period, softness);

    write_imagef(out, at, (float4)((1.0f - cover) * (1.0f - black), pixel.w));
}
