/* The gate of a transformer's feed-forward layer: the GELU of one half of a row of halves, times the other half. */
#define ROOT_OF_TWO_OVER_PI 0.7978845608f

kernel void gated_gelu(global float4 *out, global const half *in, int width)
{
    const int quad = get_global_id(0);
    const int token = get_global_id(1);
    if (4 * quad >= width)
        return;

    global const half *row = in + (size_t)token * 2 * width;
    const float4 gate = vload_half4(quad, row);
    const float4 value = vload_half4(quad, row + width);

    const float4 gelu = 0.5f * gate * (1.0f + tanh(ROOT_OF_TWO_OVER_PI * gate * (1.0f + 0.044715f * gate * gate)));
    out[token * (width / 4) + quad] = gelu * value;
}
