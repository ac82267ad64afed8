uint result(uint i)
{
    vec4 colour = textureLod(sampled_picture, (vec2(texel(i)) + vec2(0.75, 1.0)) / float(SIDE), 0.0);
    return floatBitsToUint(dot(colour, vec4(1.0, 2.0, 3.0, 4.0)) + 4.0);
}
