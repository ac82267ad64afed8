uint result(uint i)
{
    double x = double(at(i)), y = double(int(at(i + 1u)) >> 12), z = double(unit(i + 2u));
    double r = x * y + floor(z * 1024.0lf);
    if (z > 0.5lf)
        r = max(-r, x);
    uvec2 halves = unpackDouble2x32(r);
    return halves.x ^ halves.y ^ uint(x * 0.25lf) ^ floatBitsToUint(float(y + 0.5lf));
}
