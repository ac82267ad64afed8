/* Grades a photograph with a lift, a gain and a power for each channel, then sets its saturation and its contrast. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

typedef struct {
    float4 lift, gain, power;
} grade;

kernel void colour_balance(write_only image2d_t out, read_only image2d_t in, constant grade *settings, int width,
                           int height, float saturation, float contrast, float grey)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float4 pixel = read_imagef(in, nearest, (int2)(x, y));
    float4 graded = settings->gain * (pixel + settings->lift * (1.0f - pixel));
    graded = pow(fmax(graded, 0.0f), settings->power);

    if (saturation != 1.0f) {
        const float luminance = 0.2126f * graded.x + 0.7152f * graded.y + 0.0722f * graded.z;
        graded = luminance + saturation * (graded - luminance);
    }
    if (contrast != 1.0f)
        graded = grey * pow(fmax(graded, 0.0f) / grey, (float4)contrast);

    graded.w = pixel.w;
    write_imagef(out, (int2)(x, y), graded);
}
