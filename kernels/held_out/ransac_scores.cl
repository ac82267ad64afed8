/* Scores guesses at two cameras' essential matrix, by the capped Sampson error of all matches. A group takes one. */
#define GROUP 64

kernel void ransac_scores(global float *scores, global const float *models, global const float4 *matches,
                          int match_count, float cap)
{
    local float partial[GROUP];
    const int lane = get_local_id(0), model = get_group_id(0);
    global const float *e = models + 9 * model;

    float sum = 0.0f;
    for (int i = lane; i < match_count; i += GROUP) {
        const float2 left = matches[i].xy, right = matches[i].zw;
        const float a = e[0] * left.x + e[1] * left.y + e[2];
        const float b = e[3] * left.x + e[4] * left.y + e[5];
        const float c = e[6] * left.x + e[7] * left.y + e[8];
        const float back_a = e[0] * right.x + e[3] * right.y + e[6];
        const float back_b = e[1] * right.x + e[4] * right.y + e[7];
        const float residual = a * right.x + b * right.y + c;
        sum += min(residual * residual / (a * a + b * b + back_a * back_a + back_b * back_b), cap);
    }

    partial[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = GROUP / 2; step > 0; step >>= 1) {
        if (lane < step)
            partial[lane] += partial[lane + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0)
        scores[model] = partial[0];
}
