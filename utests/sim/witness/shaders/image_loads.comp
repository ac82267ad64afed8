uint result(uint i)
{
    uint fetched = packUnorm4x8(texelFetch(sampled_picture, texel(COUNT - 1u - i), 0));
    return fetched + imageLoad(numbers, texel(i ^ 37u)).x + imageLoad(numbers, texel(i) + int(SIDE)).x;
}
