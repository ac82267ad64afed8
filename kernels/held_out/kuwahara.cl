/* Gives a photograph a painted look: each pixel takes the mean of the calmest of the four squares that meet at it. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void kuwahara(write_only image2d_t out, read_only image2d_t in, int radius)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= get_image_width(out) || y >= get_image_height(out))
        return;

    const float count = (radius + 1) * (radius + 1);
    float least_variance = FLT_MAX;
    float4 colour = 0.0f;
    for (int square = 0; square < 4; square++) {
        const int left = square & 1 ? x : x - radius;
        const int top = square & 2 ? y : y - radius;
        float4 sum = 0.0f, squares = 0.0f;
        for (int j = 0; j <= radius; j++) {
            for (int i = 0; i <= radius; i++) {
                const float4 pixel = read_imagef(in, nearest, (int2)(left + i, top + j));
                sum += pixel;
                squares += pixel * pixel;
            }
        }
        const float4 mean = sum / count;
        const float4 spread = squares / count - mean * mean;
        const float variance = spread.x + spread.y + spread.z;
        if (variance < least_variance) {
            least_variance = variance;
            colour = mean;
        }
    }
    write_imagef(out, (int2)(x, y), colour);
}
