/* Averages each pixel of a frame with those before and after it in time, up to the first that differs too much. */
kernel void temporal_denoise(global uchar *out, global const uchar *frames, int width, int height, int reach,
                             int step_limit, int total_limit)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int at = y * width + x, plane = width * height;
    int centre = frames[reach * plane + at];
    int sum = centre, count = 1;

    for (int direction = -1; direction <= 1; direction += 2) {
        int total = 0;
        for (int i = 1; i <= reach; i++) {
            int value = frames[(reach + direction * i) * plane + at];
            int difference = abs(value - centre);
            total += difference;
            if (difference > step_limit || total > total_limit)
                break;
            sum += value;
            count++;
        }
    }
    out[at] = (sum + count / 2) / count;
}
