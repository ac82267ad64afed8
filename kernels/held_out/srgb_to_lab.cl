/* Converts sRGB pixels to CIE Lab, and keeps their alpha. */
static float linear_light(float value)
{
    return value <= 0.04045f ? value / 12.92f : pow((value + 0.055f) / 1.055f, 2.4f);
}

static float lab_curve(float ratio)
{
    if (ratio > 216.0f / 24389.0f)
        return cbrt(ratio);
    return (24389.0f / 27.0f * ratio + 16.0f) / 116.0f;
}

kernel void srgb_to_lab(global float4 *out, global const float4 *in, constant float *to_xyz)
{
    const size_t id = get_global_id(0);
    const float4 pixel = in[id];
    const float3 rgb = (float3)(linear_light(pixel.x), linear_light(pixel.y), linear_light(pixel.z));

    const float fx = lab_curve(dot(vload3(0, to_xyz), rgb) / 0.9505f);
    const float fy = lab_curve(dot(vload3(1, to_xyz), rgb));
    const float fz = lab_curve(dot(vload3(2, to_xyz), rgb) / 1.089f);
    out[id] = (float4)(116.0f * fy - 16.0f, 500.0f * (fx - fy), 200.0f * (fy - fz), pixel.w);
}
