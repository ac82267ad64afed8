/* Turns pairs of values in each attention head by angles that grow with the token's position. */
kernel void rotary_embedding(global float *out, global const float *in, global const int *positions, int head_size,
                             int heads, float base, float position_scale)
{
    const int pair = get_global_id(0);
    const int row = get_global_id(1);
    if (2 * pair >= head_size)
        return;

    const float frequency = pow(base, -2.0f * pair / head_size);
    const float angle = positions[row / heads] * position_scale * frequency;
    const float cosine = cos(angle), sine = sin(angle);

    const int first = row * head_size + pair, second = first + head_size / 2;
    const float a = in[first], b = in[second];
    out[first] = a * cosine - b * sine;
    out[second] = a * sine + b * cosine;
}
