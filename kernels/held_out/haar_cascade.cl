/* Slides a window over an integral image, and counts the stages of a cascade of Haar features that each one passes. */
typedef struct {
    int left, top, width, height;
} haar_box;

typedef struct {
    haar_box whole, part;
    float part_weight, threshold, vote_below, vote_above;
} haar_stump;

typedef struct {
    int first, count;
    float threshold;
} haar_stage;

static int sum_of_box(global const int *window, int pitch, haar_box box)
{
    global const int *upper = window + box.top * pitch + box.left;
    global const int *lower = upper + box.height * pitch;
    return lower[box.width] - lower[0] - upper[box.width] + upper[0];
}

kernel void haar_cascade(global uchar *passed, global const int *integral, global const float *deviations,
                         global const haar_stage *stages, global const haar_stump *stumps, int stage_count, int pitch,
                         int columns)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= columns)
        return;

    global const int *window = integral + y * pitch + x;
    float deviation = deviations[y * columns + x];

    int stage;
    for (stage = 0; stage < stage_count; stage++) {
        float votes = 0.0f;
        for (int i = 0; i < stages[stage].count; i++) {
            haar_stump stump = stumps[stages[stage].first + i];
            float feature =
                stump.part_weight * sum_of_box(window, pitch, stump.part) - sum_of_box(window, pitch, stump.whole);
            votes += feature < stump.threshold * deviation ? stump.vote_below : stump.vote_above;
        }
        if (votes < stages[stage].threshold)
            break;
    }
    passed[y * columns + x] = stage;
}
