uint result(uint i)
{
    uint a = at(i), b = at(i + 1u), high, low, carry;
    umulExtended(a, b, high, low);
    uint sum = uaddCarry(a, b, carry), divisor = (b >> 20) + 1u;
    uint r = high ^ low * 3u ^ sum + carry ^ a / divisor ^ a % divisor << 7;
    r += uint(int(a) >> (b & 31u)) + uint(int(a) / int(divisor)) + uint(min(int(a), int(b))) + max(a, b);
    r ^= uint(bitCount(a)) + uint(findMSB(b >> 9)) * 64u + uint(findLSB(a | 256u)) * 4096u + bitfieldReverse(b);
    return r + bitfieldExtract(a, int(b & 15u), 9) + bitfieldInsert(a, b, int(a & 7u), 11);
}
