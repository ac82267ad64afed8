/* Solves a Toeplitz system for each frame of sound: from its autocorrelation, the weights of a linear predictor. */
#define MAX_ORDER 32

kernel void levinson_durbin(global float *predictors, global float *residuals, global const float *autocorrelations,
                            int order, int frames)
{
    const int frame = get_global_id(0);
    if (frame >= frames)
        return;

    global const float *lags = autocorrelations + frame * (order + 1);
    float weights[MAX_ORDER], earlier[MAX_ORDER];
    float error = lags[0];
    for (int i = 0; i < order; i++) {
        float unexplained = lags[i + 1];
        for (int j = 0; j < i; j++) {
            unexplained -= weights[j] * lags[i - j];
            earlier[j] = weights[j];
        }
        const float reflection = error > 0.0f ? unexplained / error : 0.0f;
        for (int j = 0; j < i; j++)
            weights[j] -= reflection * earlier[i - 1 - j];
        weights[i] = reflection;
        error *= 1.0f - reflection * reflection;
    }

    for (int i = 0; i < order; i++)
        predictors[frame * order + i] = weights[i];
    residuals[frame] = error;
}
