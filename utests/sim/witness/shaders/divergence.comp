uint result(uint i)
{
    uint x = (at(i) & 1023u) + 1u, steps = 0u;
    while (x != 1u) {
        if ((x & 1u) == 0u) {
            x >>= 1;
            continue;
        }
        for (uint j = 0u; j < (x & 7u); j++) {
            if ((at(x + j) & 3u) == 0u)
                break;
            steps += j;
        }
        if (steps > 90u)
            return x;
        switch (x % 3u) {
        case 0u: steps += 2u; break;
        case 1u: steps ^= 5u;
        default: steps++;
        }
        x = 3u * x + 1u;
    }
    return steps << 16;
}
