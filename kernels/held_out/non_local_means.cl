/* Denoises a plane of video: a pixel becomes the mean of those near it, weighted by how alike their patches are. */
#define PATCH_RADIUS 1

static int pixel_at(global const uchar *plane, int x, int y, int width, int height)
{
    return plane[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void non_local_means(global uchar *out, global const uchar *in, int width, int height, int reach, float strength)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    float sum = 0.0f, total_weight = 0.0f;

    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            int unlikeness = 0;
            for (int j = -PATCH_RADIUS; j <= PATCH_RADIUS; j++) {
                for (int i = -PATCH_RADIUS; i <= PATCH_RADIUS; i++) {
                    int difference = pixel_at(in, x + i, y + j, width, height) -
                                     pixel_at(in, x + dx + i, y + dy + j, width, height);
                    unlikeness += difference * difference;
                }
            }
            float weight = exp(-unlikeness / (strength * strength));
            sum += weight * pixel_at(in, x + dx, y + dy, width, height);
            total_weight += weight;
        }
    }
    out[y * width + x] = (uchar)(sum / total_weight + 0.5f);
}
