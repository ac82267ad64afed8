/* Turns the last layer of an object detector into a box, a score and the likeliest class for each cell and anchor. */
static float logistic(float x)
{
    return 1.0f / (1.0f + exp(-x));
}

kernel void decode_boxes(global float *boxes, global int *labels, global const float *layer, constant float *anchors,
                         int side, int classes, float threshold)
{
    const int cell = get_global_id(0);
    const int anchor = get_global_id(1);
    const int cells = side * side;
    if (cell >= cells)
        return;

    global const float *own = layer + anchor * (5 + classes) * cells + cell;
    int best = 0;
    float best_logit = own[5 * cells];
    for (int i = 1; i < classes; i++) {
        const float logit = own[(5 + i) * cells];
        if (logit > best_logit) {
            best_logit = logit;
            best = i;
        }
    }
    const float score = logistic(own[4 * cells]) * logistic(best_logit);

    const float x = (cell % side + logistic(own[0])) / side;
    const float y = (cell / side + logistic(own[cells])) / side;
    const float width = anchors[2 * anchor] * exp(own[2 * cells]);
    const float height = anchors[2 * anchor + 1] * exp(own[3 * cells]);

    const int id = anchor * cells + cell;
    boxes[5 * id] = fmax(x - 0.5f * width, 0.0f);
    boxes[5 * id + 1] = fmax(y - 0.5f * height, 0.0f);
    boxes[5 * id + 2] = fmin(x + 0.5f * width, 1.0f);
    boxes[5 * id + 3] = fmin(y + 0.5f * height, 1.0f);
    boxes[5 * id + 4] = score;
    labels[id] = score >= threshold ? best + 1 : 0;
}
