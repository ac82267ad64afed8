/* A radix-2 FFT of a square of complex numbers, whose side is 2^log_side. */

kernel void twiddles(global float2 *factors)
{
    uint k = get_global_id(0);
    float half_turns = 2.0f * k / get_global_size(0);
    factors[k] = (float2)(cospi(half_turns), sinpi(half_turns));
}

/* Pads with black. */
kernel void widen(global float2 *plane, global const uchar *pixels, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    plane[y * (int)get_global_size(0) + x] = (float2)(x < width && y < height ? pixels[y * width + x] : 0, 0);
}

kernel void reverse_bits(global float2 *target, global const float2 *source, uint log_side)
{
    uint x = get_global_id(0), row = (uint)get_global_id(1) << log_side, reversed = 0;
    for (uint bit = 0; bit < log_side; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    target[row + x] = source[row + reversed];
}

/* Joins pairs of transforms of length 2^stage. The direction is -1 forwards and 1 backwards. */
kernel void butterflies(global float2 *plane, global const float2 *factors, uint log_side, uint stage, float direction)
{
    uint pair = get_global_id(0), length = 1 << stage, k = pair & (length - 1);
    uint first = ((uint)get_global_id(1) << log_side) + 2 * (pair - k) + k;
    float2 factor = factors[k << (log_side - 1 - stage)], even = plane[first], odd = plane[first + length];
    float2 turned = factor.x * odd + direction * factor.y * (float2)(-odd.y, odd.x);
    plane[first] = even + turned;
    plane[first + length] = even - turned;
}

kernel void transpose(global float2 *target, global const float2 *source, uint log_side)
{
    uint x = get_global_id(0), y = get_global_id(1);
    target[(y << log_side) + x] = source[(x << log_side) + y];
}

/* The upper half of each axis holds the negative frequencies. */
kernel void filter(global float2 *plane, uint cutoff)
{
    uint x = get_global_id(0), y = get_global_id(1), side = get_global_size(0);
    uint fx = min(x, side - x), fy = min(y, side - y);
    if (fx * fx + fy * fy < cutoff)
        plane[y * side + x] = 0;
}

/* Also crops. */
kernel void normalise(global uchar *pixels, global const float2 *plane, uint side)
{
    uint x = get_global_id(0), y = get_global_id(1);
    pixels[y * (uint)get_global_size(0) + x] = convert_uchar_sat_rte(length(plane[y * side + x]) / (side * side));
}
