/* Scores transcripts against a recogniser's frames by connectionist temporal classification. A group takes one. */
#define MAX_STATES 64
#define BLANK 0

static float log_add(float a, float b)
{
    if (a == -INFINITY)
        return b;
    if (b == -INFINITY)
        return a;
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

kernel void ctc_loss(global float *losses, global const float *log_probabilities, global const int *labels,
                     global const int *label_counts, int max_labels, int frames, int classes)
{
    local float forward[2][MAX_STATES];
    const int sequence = get_group_id(0), state = get_local_id(0);
    const int states = 2 * label_counts[sequence] + 1;
    labels += sequence * max_labels;
    log_probabilities += sequence * frames * classes;

    /* Odd states are the labels, and even ones the blanks around them. */
    const int label = state % 2 && state < states ? labels[state / 2] : BLANK;
    const bool may_skip = label != BLANK && state > 1 && label != labels[state / 2 - 1];

    forward[0][state] = state < 2 ? log_probabilities[label] : -INFINITY;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int frame = 1; frame < frames; frame++) {
        local const float *previous = forward[(frame - 1) % 2];
        if (state < states) {
            float sum = previous[state];
            if (state > 0)
                sum = log_add(sum, previous[state - 1]);
            if (may_skip)
                sum = log_add(sum, previous[state - 2]);
            forward[frame % 2][state] = sum + log_probabilities[frame * classes + label];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (state == 0) {
        local const float *last = forward[(frames - 1) % 2];
        losses[sequence] = -log_add(last[states - 1], states > 1 ? last[states - 2] : -INFINITY);
    }
}
