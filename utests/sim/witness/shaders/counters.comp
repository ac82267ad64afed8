// Reads what the shader of atomics left.
uint result(uint i)
{
    return counters[i % 19u];
}
