/* Advances the Kalman filter of each target in a plane, and corrects it with the measured position if there is one. */
typedef struct {
    float state[4]; /* position, then velocity */
    float covariance[4][4];
} track;

static void predict_track(track *target, float interval, float process_noise)
{
    for (int axis = 0; axis < 2; axis++) {
        target->state[axis] += interval * target->state[axis + 2];
        for (int i = 0; i < 4; i++)
            target->covariance[axis][i] += interval * target->covariance[axis + 2][i];
        for (int i = 0; i < 4; i++)
            target->covariance[i][axis] += interval * target->covariance[i][axis + 2];
        target->covariance[axis + 2][axis + 2] += interval * process_noise;
    }
}

static void correct_track(track *target, float x, float y, float sensor_noise)
{
    const track prior = *target;
    const float xx = prior.covariance[0][0] + sensor_noise, yy = prior.covariance[1][1] + sensor_noise;
    const float xy = prior.covariance[0][1];
    const float determinant = xx * yy - xy * xy;

    for (int i = 0; i < 4; i++) {
        const float gain_x = (prior.covariance[i][0] * yy - prior.covariance[i][1] * xy) / determinant;
        const float gain_y = (prior.covariance[i][1] * xx - prior.covariance[i][0] * xy) / determinant;
        target->state[i] += gain_x * (x - prior.state[0]) + gain_y * (y - prior.state[1]);
        for (int j = 0; j < 4; j++)
            target->covariance[i][j] -= gain_x * prior.covariance[0][j] + gain_y * prior.covariance[1][j];
    }
}

kernel void kalman_tracks(global track *tracks, global const float *positions, global const uchar *detected, int count,
                          float interval, float process_noise, float sensor_noise)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;

    track target = tracks[id];
    predict_track(&target, interval, process_noise);
    if (detected[id])
        correct_track(&target, positions[2 * id], positions[2 * id + 1], sensor_noise);
    tracks[id] = target;
}
