/* Projects longitudes and latitudes in degrees on to a northern UTM zone by Krueger's series, in doubles. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define SCALE 0.9996
#define FALSE_EASTING 500000.0

kernel void utm_projection(global double2 *projected, global const double2 *places, int count, int zone,
                           double equator_radius, double flattening)
{
    const int id = get_global_id(0);
    if (id >= count)
        return;

    const double n = flattening / (2.0 - flattening);
    const double eccentricity = sqrt(flattening * (2.0 - flattening));
    const double radius = equator_radius / (1.0 + n) * (1.0 + n * n / 4.0 + n * n * n * n / 64.0);
    const double terms[3] = {n * (0.5 - n * (2.0 / 3.0 - n * 5.0 / 16.0)), n * n * (13.0 / 48.0 - n * 0.6),
                             n * n * n * 61.0 / 240.0};

    const double longitude = radians(places[id].x - (6 * zone - 183));
    const double sine = sin(radians(places[id].y));
    const double slope = sinh(atanh(sine) - eccentricity * atanh(eccentricity * sine));
    const double xi = atan2(slope, cos(longitude));
    const double eta = atanh(sin(longitude) / sqrt(1.0 + slope * slope));

    double east = eta, north = xi;
    for (int j = 1; j <= 3; j++) {
        east += terms[j - 1] * cos(2 * j * xi) * sinh(2 * j * eta);
        north += terms[j - 1] * sin(2 * j * xi) * cosh(2 * j * eta);
    }
    projected[id] = (double2)(FALSE_EASTING + SCALE * radius * east, SCALE * radius * north);
}
