/* Counts the steps that each number takes to reach 1 under Collatz's rule, and notes the highest value on the way. */
kernel void collatz(global uint *step_counts, global ulong *peaks, uint first)
{
    size_t id = get_global_id(0);
    ulong n = first + id;
    ulong peak = n;
    uint steps = 0;

    while (n != 1) {
        if (n % 2 == 0)
            n = n / 2;
        else
            n = 3 * n + 1;
        if (n > peak)
            peak = n;
        steps++;
    }
    step_counts[id] = steps;
    peaks[id] = peak;
}
