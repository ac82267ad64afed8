/* Quantum chemistry: the repulsion integrals between pairs of contracted Gaussian s orbitals, in doubles. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* The product of two primitives, which is itself a Gaussian. */
typedef struct {
    double x, y, z;
    double exponent, coefficient;
} gaussian;

static double boys_function(double t)
{
    if (t < 1e-8)
        return 1.0 - t / 3.0;
    return 0.5 * sqrt(M_PI / t) * erf(sqrt(t));
}

kernel void electron_repulsion(global double *integrals, global const gaussian *products, int products_per_pair,
                               int pairs)
{
    const int ket = get_global_id(0), bra = get_global_id(1);
    if (bra >= pairs || ket > bra)
        return;

    double sum = 0.0;
    for (int i = 0; i < products_per_pair; i++) {
        const gaussian p = products[bra * products_per_pair + i];
        for (int j = 0; j < products_per_pair; j++) {
            const gaussian q = products[ket * products_per_pair + j];
            const double3 gap = (double3)(p.x - q.x, p.y - q.y, p.z - q.z);
            const double product = p.exponent * q.exponent, total = p.exponent + q.exponent;
            sum += p.coefficient * q.coefficient / (product * sqrt(total)) *
                   boys_function(product / total * dot(gap, gap));
        }
    }
    integrals[bra * (bra + 1) / 2 + ket] = 2.0 * M_PI * M_PI * sqrt(M_PI) * sum;
}
