// An inclusive prefix sum over each group.
shared uint sums[128];

uint result(uint i)
{
    uint id = gl_LocalInvocationID.x;
    sums[id] = at(i);
    for (uint step = 1u; step < 128u; step *= 2u) {
        barrier();
        uint before = id >= step ? sums[id - step] : 0u;
        barrier();
        sums[id] += before;
    }
    return sums[id];
}
