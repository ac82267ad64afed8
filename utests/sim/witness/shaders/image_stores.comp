uint result(uint i)
{
    imageStore(picture, texel(i), unpackUnorm4x8(at(i)));
    imageStore(numbers, texel(i), uvec4(at(i + 1u)));
    return i;
}
