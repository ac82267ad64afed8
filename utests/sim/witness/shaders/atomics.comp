shared uint bins[16];
shared int lowest;

uint result(uint i)
{
    uint id = gl_LocalInvocationID.x;
    if (id < 16u)
        bins[id] = 0u;
    if (id == 0u)
        lowest = 0;
    barrier();
    atomicAdd(bins[at(i) & 15u], 1u);
    atomicMin(lowest, int(at(i)));
    barrier();
    if (id < 16u)
        atomicAdd(counters[id], bins[id]);
    atomicXor(counters[16], at(i));
    atomicMax(counters[17], at(i));
    for (uint seen = 0u, found; (found = atomicCompSwap(counters[18], seen, seen + i)) != seen;)
        seen = found;
    return bins[id & 15u] + uint(lowest);
}
