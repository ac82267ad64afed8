/* Darkens a photograph and drains its colour outside a superellipse. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void vignette(write_only image2d_t out, read_only image2d_t in, const int width, const int height,
                     const float squareness, const float inner_radius, const float darkening, const float draining)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float2 offset = fabs((float2)(2.0f * (x + 0.5f) / width, 2.0f * (y + 0.5f) / height) - 1.0f);
    const float radius = pow(pow(offset.x, squareness) + pow(offset.y, squareness), 1.0f / squareness);
    const float weight = smoothstep(inner_radius, 1.2f, radius);

    float4 pixel = read_imagef(in, nearest, (int2)(x, y));
    if (weight > 0.0f) {
        const float grey = (pixel.x + pixel.y + pixel.z) / 3.0f;
        pixel.xyz = mix(pixel.xyz, (float3)grey, weight * draining) * (1.0f - weight * darkening);
    }
    write_imagef(out, (int2)(x, y), clamp(pixel, 0.0f, 1.0f));
}
