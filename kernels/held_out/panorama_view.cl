/* Cuts a flat view out of a frame of equirectangular 360-degree video. */
constant sampler_t wrapping = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void panorama_view(write_only image2d_t view, read_only image2d_t panorama, float yaw, float pitch,
                          float field_of_view)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 size = convert_float2(get_image_dim(view));
    float2 screen = (2.0f * convert_float2(pixel) + 1.0f - size) / size.x * tan(0.5f * field_of_view);
    float3 ray = normalize((float3)(screen, 1.0f));

    float3 tilted = (float3)(ray.x, ray.y * cos(pitch) - ray.z * sin(pitch), ray.y * sin(pitch) + ray.z * cos(pitch));
    float longitude = atan2(tilted.x, tilted.z) + yaw;
    float latitude = asin(tilted.y);

    float2 place = (float2)(longitude / (2.0f * M_PI_F), latitude / M_PI_F) + 0.5f;
    write_imagef(view, pixel, read_imagef(panorama, wrapping, place));
}
