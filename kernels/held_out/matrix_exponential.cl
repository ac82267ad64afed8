/* Turns Markov chains' rates into transition probabilities, by scaling and squaring. A group takes one matrix. */
#define STATES 12
#define TERMS 8

static float product_element(local float (*left)[STATES], local float (*right)[STATES], int row, int column)
{
    float sum = 0.0f;
    for (int k = 0; k < STATES; k++)
        sum += left[row][k] * right[k][column];
    return sum;
}

kernel void matrix_exponential(global float *transitions, global const float *rates, global const float *durations)
{
    local float scaled[STATES][STATES], result[STATES][STATES];
    const int column = get_local_id(0), row = get_local_id(1), chain = get_group_id(1);
    const int first = chain * STATES * STATES, at = first + row * STATES + column;

    /* A row of rates sums to zero, so the diagonal gives the norm. */
    float norm = 0.0f;
    for (int i = 0; i < STATES; i++)
        norm = fmax(norm, -2.0f * rates[first + i * STATES + i]);
    int squarings;
    frexp(norm * durations[chain], &squarings);
    squarings = max(squarings, 0);

    const float identity = row == column ? 1.0f : 0.0f;
    scaled[row][column] = ldexp(rates[at] * durations[chain], -squarings);
    result[row][column] = identity;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int term = TERMS; term > 0; term--) {
        const float element = identity + product_element(scaled, result, row, column) / term;
        barrier(CLK_LOCAL_MEM_FENCE);
        result[row][column] = element;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < squarings; i++) {
        const float element = product_element(result, result, row, column);
        barrier(CLK_LOCAL_MEM_FENCE);
        result[row][column] = element;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    transitions[at] = result[row][column];
}
