/* Draws the mask of a brush stroke, for a local edit. The radius and the opacity follow the pen's pressure. */
typedef struct {
    float2 place;
    float radius;
    float opacity;
} stroke_point;

kernel void brush_mask(global float *mask, constant stroke_point *points, const int point_count, const int width,
                       const int height, const float hardness)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float2 here = (float2)(x, y);
    float coverage = 0.0f;
    for (int i = 0; i + 1 < point_count; i++) {
        const stroke_point from = points[i], to = points[i + 1];
        const float2 segment = to.place - from.place;
        const float along = clamp(dot(here - from.place, segment) / dot(segment, segment), 0.0f, 1.0f);
        const float apart = distance(here, from.place + along * segment) / mix(from.radius, to.radius, along);
        if (apart >= 1.0f)
            continue;

        const float falloff = apart <= hardness ? 1.0f : (1.0f - apart) / (1.0f - hardness);
        coverage = fmax(coverage, falloff * falloff * mix(from.opacity, to.opacity, along));
    }
    mask[mad24(y, width, x)] = coverage;
}
