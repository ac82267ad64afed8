/* Tests a run of odd numbers for primes by trial division, marks them and counts them. */
static bool is_prime(uint number)
{
    if (number < 2)
        return false;
    if (number % 2 == 0)
        return number == 2;
    for (uint divisor = 3; divisor * divisor <= number; divisor += 2)
        if (number % divisor == 0)
            return false;
    return true;
}

kernel void count_primes(global uchar *marks, global int *count, uint first)
{
    uint id = get_global_id(0);
    if (is_prime(first + 2 * id)) {
        marks[id] = 1;
        atomic_inc(count);
    } else {
        marks[id] = 0;
    }
}
