/* Features for a pedestrian detector: how strongly the edges in each cell of 8 by 8 pixels run in nine directions. */
#define CELL 8
#define BINS 9

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float grey(read_only image2d_t in, int x, int y)
{
    return dot(read_imagef(in, nearest, (int2)(x, y)).xyz, (float3)(0.299f, 0.587f, 0.114f));
}

kernel __attribute__((reqd_work_group_size(CELL, CELL, 1))) void hog_cells(global float *features,
                                                                           read_only image2d_t in)
{
    local float2 votes[CELL * CELL];
    local int lower_bins[CELL * CELL];
    int x = get_global_id(0), y = get_global_id(1);
    int lane = get_local_id(1) * CELL + get_local_id(0);

    float dx = grey(in, x + 1, y) - grey(in, x - 1, y);
    float dy = grey(in, x, y + 1) - grey(in, x, y - 1);
    float magnitude = sqrt(dx * dx + dy * dy);
    float position = (atan2(dy, dx) + M_PI_F) * (BINS / M_PI_F);
    float lower = floor(position);
    votes[lane] = magnitude * (float2)(1.0f - (position - lower), position - lower);
    lower_bins[lane] = (int)lower % BINS;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lane < BINS) {
        float sum = 0.0f;
        for (int i = 0; i < CELL * CELL; i++) {
            if (lower_bins[i] == lane)
                sum += votes[i].x;
            else if ((lower_bins[i] + 1) % BINS == lane)
                sum += votes[i].y;
        }
        features[(get_group_id(1) * get_num_groups(0) + get_group_id(0)) * BINS + lane] = sum;
    }
}
