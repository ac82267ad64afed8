/* The element-wise part of an LSTM step: from the four gates' inputs to the new cell state and the hidden state. */
static float sigmoid(float value)
{
    return 1.0f / (1.0f + exp(-value));
}

kernel void lstm_cell(global float *hidden, global float *new_cells, global const float *cells,
                      global const float *gates, global const float *biases, uint units, float clip)
{
    const uint unit = get_global_id(0);
    const uint batch = get_global_id(1);
    global const float *own = gates + batch * 4 * units;

    const float input_gate = sigmoid(own[unit] + biases[unit]);
    const float forget_gate = sigmoid(own[units + unit] + biases[units + unit]);
    const float candidate = tanh(own[2 * units + unit] + biases[2 * units + unit]);
    const float output_gate = sigmoid(own[3 * units + unit] + biases[3 * units + unit]);

    float cell = forget_gate * cells[batch * units + unit] + input_gate * candidate;
    if (clip > 0.0f)
        cell = fmin(fmax(cell, -clip), clip);
    new_cells[batch * units + unit] = cell;
    hidden[batch * units + unit] = output_gate * tanh(cell);
}
