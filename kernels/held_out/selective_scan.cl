/* The recurrence of a state-space language model, over a few tokens. A work-item carries the state of one channel. */
#define STATES 16

static float softplus(float x)
{
    return x > 20.0f ? x : log1p(exp(x));
}

kernel void selective_scan(global float *out, global float *states, global const float *in, global const float *steps,
                           global const float *rates, global const float *projections, int channels, int tokens)
{
    const int channel = get_global_id(0);

    float state[STATES];
    for (int i = 0; i < STATES; i++)
        state[i] = states[channel * STATES + i];

    for (int token = 0; token < tokens; token++) {
        global const float *input_weights = projections + 2 * STATES * token;
        global const float *output_weights = input_weights + STATES;
        const float step_size = softplus(steps[token * channels + channel]);
        const float drive = step_size * in[token * channels + channel];

        float sum = 0.0f;
        for (int i = 0; i < STATES; i++) {
            state[i] = state[i] * exp(step_size * rates[channel * STATES + i]) + drive * input_weights[i];
            sum += state[i] * output_weights[i];
        }
        out[token * channels + channel] = sum;
    }

    for (int i = 0; i < STATES; i++)
        states[channel * STATES + i] = state[i];
}
