/* Draws a ring and a rounded box on a floor, by marching rays through their signed distance field. */
static float scene_distance(float3 point)
{
    float3 from_ring = point - (float3)(-0.9f, 0.3f, 0.0f);
    float ring = length((float2)(length(from_ring.xz) - 0.7f, from_ring.y)) - 0.25f;
    float3 outside = fabs(point - (float3)(1.0f, 0.5f, 0.3f)) - 0.4f;
    float box = length(fmax(outside, 0.0f)) - 0.1f;
    return fmin(point.y, fmin(ring, box));
}

static float3 normal_at(float3 point)
{
    const float2 nudge = (float2)(0.01f, 0.0f);
    return normalize((float3)(scene_distance(point + nudge.xyy) - scene_distance(point - nudge.xyy),
                              scene_distance(point + nudge.yxy) - scene_distance(point - nudge.yxy),
                              scene_distance(point + nudge.yyx) - scene_distance(point - nudge.yyx)));
}

kernel void ray_march(global uchar4 *picture, int width, int height, int most_steps, float farthest)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    const float3 eye = (float3)(0.0f, 1.5f, -3.0f), sun = (float3)(0.48f, 0.8f, -0.36f);
    float3 heading = normalize((float3)((x - 0.5f * width) / height, 0.15f - (float)y / height, 1.0f));

    float3 colour = (float3)(0.5f, 0.7f, 0.9f);
    float travelled = 0.0f;
    for (int i = 0; i < most_steps && travelled < farthest; i++) {
        float3 point = eye + travelled * heading;
        float clearance = scene_distance(point);
        if (clearance < 0.002f) {
            float light = 0.15f + 0.85f * fmax(dot(normal_at(point), sun), 0.0f);
            colour = mix(colour, light * (float3)(0.9f, 0.6f, 0.4f), exp(-0.05f * travelled));
            break;
        }
        travelled += clearance;
    }
    picture[y * width + x] = convert_uchar4_sat((float4)(sqrt(colour), 1.0f) * 255.0f + 0.5f);
}
