/* A mixture of experts: sends each token to the four with the highest logits, and shares its weight among them. */
#define CHOSEN 4

kernel void route_experts(global int *routes, global float *weights, global int *loads, global const float *logits,
                          global const float *biases, int experts, int tokens)
{
    const int token = get_global_id(0);
    if (token >= tokens)
        return;

    float best[CHOSEN];
    int chosen[CHOSEN];
    for (int i = 0; i < CHOSEN; i++) {
        best[i] = -INFINITY;
        chosen[i] = 0;
    }

    for (int expert = 0; expert < experts; expert++) {
        const float logit = logits[token * experts + expert] + biases[expert];
        if (logit <= best[CHOSEN - 1])
            continue;
        int rank = CHOSEN - 1;
        for (; rank > 0 && best[rank - 1] < logit; rank--) {
            best[rank] = best[rank - 1];
            chosen[rank] = chosen[rank - 1];
        }
        best[rank] = logit;
        chosen[rank] = expert;
    }

    float shares[CHOSEN], total = 0.0f;
    for (int i = 0; i < CHOSEN; i++) {
        shares[i] = exp(best[i] - best[0]);
        total += shares[i];
    }
    for (int i = 0; i < CHOSEN; i++) {
        routes[token * CHOSEN + i] = chosen[i];
        weights[token * CHOSEN + i] = shares[i] / total;
        atomic_inc(&loads[chosen[i]]);
    }
}
