/* Maps a frame's colours through a three-dimensional look-up table, with tetrahedral interpolation. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void colour_cube(write_only image2d_t out, read_only image2d_t in, global const float4 *cube, int side)
{
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float4 pixel = read_imagef(in, nearest, place);

    float3 scaled = clamp(pixel.xyz, 0.0f, 1.0f) * (float)(side - 1);
    int3 cell = min(convert_int3(scaled), side - 2);
    float3 part = scaled - convert_float3(cell);

    const int red = 1, green = side, blue = side * side;
    int base = cell.x * red + cell.y * green + cell.z * blue;

    /* The tetrahedron's edges follow the axes, from the largest fraction to the smallest. */
    int first, second;
    float3 sorted;
    if (part.x > part.y) {
        if (part.y > part.z) {
            first = red, second = green, sorted = part.xyz;
        } else if (part.x > part.z) {
            first = red, second = blue, sorted = part.xzy;
        } else {
            first = blue, second = red, sorted = part.zxy;
        }
    } else {
        if (part.z > part.y) {
            first = blue, second = green, sorted = part.zyx;
        } else if (part.z > part.x) {
            first = green, second = blue, sorted = part.yzx;
        } else {
            first = green, second = red, sorted = part.yxz;
        }
    }

    float4 mapped = (1.0f - sorted.x) * cube[base] + (sorted.x - sorted.y) * cube[base + first] +
                    (sorted.y - sorted.z) * cube[base + first + second] + sorted.z * cube[base + red + green + blue];
    write_imagef(out, place, (float4)(mapped.xyz, pixel.w));
}
