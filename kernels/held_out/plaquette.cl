/* Lattice QCD: the mean trace of the six smallest loops of SU(3) links at each site of a periodic lattice. */
typedef struct {
    float2 entries[3][3]; /* complex */
} su3;

static float2 times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

static su3 multiply(su3 a, su3 b)
{
    su3 product;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            product.entries[i][j] = 0.0f;
            for (int k = 0; k < 3; k++)
                product.entries[i][j] += times(a.entries[i][k], b.entries[k][j]);
        }
    return product;
}

kernel void plaquette(global float *means, global const su3 *links, int side)
{
    const int site = get_global_id(0);
    int ahead[4];
    for (int axis = 0, stride = 1; axis < 4; axis++, stride *= side)
        ahead[axis] = site / stride % side == side - 1 ? site - (side - 1) * stride : site + stride;

    float trace = 0.0f;
    for (int mu = 0; mu < 3; mu++)
        for (int nu = mu + 1; nu < 4; nu++) {
            const su3 lower = multiply(links[4 * site + mu], links[4 * ahead[mu] + nu]);
            const su3 upper = multiply(links[4 * site + nu], links[4 * ahead[nu] + mu]);
            /* The real trace of one path times the other's adjoint. */
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++)
                    trace += dot(lower.entries[i][j], upper.entries[i][j]);
        }
    means[site] = trace / 18.0f;
}
