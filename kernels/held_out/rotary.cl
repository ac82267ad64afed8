/* A transformer's rotary embedding: each pair of features turns by an angle that grows with the token's position. */
kernel void rotary(global float *out, global const float *in, int features, int head_size, float base)
{
    int pair = get_global_id(0), token = get_global_id(1), at = token * features + 2 * pair;
    float angle = (float)token * pow(base, -(float)(2 * pair % head_size) / (float)head_size);
    out[at] = in[at] * cos(angle) - in[at + 1] * sin(angle);
    out[at + 1] = in[at] * sin(angle) + in[at + 1] * cos(angle);
}
