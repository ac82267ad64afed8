/* Finite elements: makes the matrix of heat conduction for each tetrahedron of a mesh, in doubles. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void element_stiffness(global double *matrices, global const double *nodes, global const int4 *elements,
                              global const double *conductivities, int count)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;

    const int4 corners = elements[id];
    const double3 origin = vload3(corners.x, nodes);
    const double3 a = vload3(corners.y, nodes) - origin;
    const double3 b = vload3(corners.z, nodes) - origin;
    const double3 c = vload3(corners.w, nodes) - origin;
    const double determinant = dot(a, cross(b, c));

    double3 gradients[4];
    gradients[1] = cross(b, c) / determinant;
    gradients[2] = cross(c, a) / determinant;
    gradients[3] = cross(a, b) / determinant;
    gradients[0] = -(gradients[1] + gradients[2] + gradients[3]);

    const double weight = conductivities[id] * fabs(determinant) / 6.0;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            matrices[16 * id + 4 * i + j] = weight * dot(gradients[i], gradients[j]);
}
