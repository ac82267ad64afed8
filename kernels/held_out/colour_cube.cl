/* Grades pixels through a three-dimensional table, with trilinear interpolation. */
kernel void colour_cube(global float4 *out, global const uchar4 *in, global const float4 *cube, int side)
{
    float4 place = convert_float4(in[get_global_id(0)]) * ((side - 1) / 256.0f), share = place - floor(place);
    int4 cell = convert_int4(place);
    global const float4 *low = cube + (cell.z * side + cell.y) * side + cell.x, *high = low + side * side;
    float4 below = mix(mix(low[0], low[1], share.x), mix(low[side], low[side + 1], share.x), share.y);
    float4 above = mix(mix(high[0], high[1], share.x), mix(high[side], high[side + 1], share.x), share.y);
    out[get_global_id(0)] = mix(below, above, share.z);
}
