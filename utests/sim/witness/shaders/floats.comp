uint result(uint i)
{
    float x = unit(i), y = unit(i + 1u) + 0.5;
    float r = x * y + 1.0 + x / y + sqrt(y) + inversesqrt(y) + exp2(x) + log2(y) + pow(y, x) + sin(x) + cos(y);
    r += floor(x * 8.0) + fract(x * 4.0) + roundEven(x * 16.0) + clamp(y, 0.75, 1.25) + mix(x, y, 0.25);
    return floatBitsToUint(r + float(int(x * -64.0)) * -0.125 + unpackHalf2x16(packHalf2x16(vec2(x, y))).y);
}
