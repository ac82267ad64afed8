/* The symmetric update C = alpha (A B' + B A') + beta C, in place, of the lower triangle alone. */
kernel void rank_2k_update(global float *c, global const float *a, global const float *b, float alpha, float beta,
                           int size, int depth)
{
    int j = get_global_id(0);
    int i = get_global_id(1);

    if (i < size && j <= i) {
        float sum = 0.0f;
        for (int k = 0; k < depth; k++)
            sum += a[i * depth + k] * b[j * depth + k] + b[i * depth + k] * a[j * depth + k];
        c[i * size + j] = alpha * sum + beta * c[i * size + j];
    }
}
