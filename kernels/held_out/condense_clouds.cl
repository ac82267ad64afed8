/* Warm rain in a weather model: down each column, vapour condenses and cloud turns to rain. Degrees are Celsius. */
#define LATENT_WARMING 2490.0f /* latent heat over the heat capacity of air */
#define GRAVITY 9.81f
#define CLOUD_THRESHOLD 5e-4f

static float saturation_ratio(float temperature, float pressure)
{
    const float vapour_pressure = 611.2f * exp(17.67f * temperature / (temperature + 243.5f));
    return 0.622f * vapour_pressure / pressure;
}

kernel void condense_clouds(global float *temperatures, global float *vapours, global float *clouds,
                            global float *rainfall, constant float *boundary_pressures, int levels, int columns,
                            float interval)
{
    const int column = get_global_id(0);
    if (column >= columns)
        return;

    float rain_flux = 0.0f;
    for (int level = 0; level < levels; level++) {
        const int at = level * columns + column;
        const float pressure = 0.5f * (boundary_pressures[level] + boundary_pressures[level + 1]);
        const float air_mass = (boundary_pressures[level + 1] - boundary_pressures[level]) / GRAVITY;
        const float temperature = temperatures[at], vapour = vapours[at];
        float cloud = clouds[at];

        /* Newton's method finds how much must condense, and so warm the air, to leave it just saturated. */
        float condensed = 0.0f;
        if (cloud > 0.0f || vapour > saturation_ratio(temperature, pressure)) {
            for (int i = 0; i < 3; i++) {
                const float warmed = temperature + LATENT_WARMING * condensed;
                const float saturated = saturation_ratio(warmed, pressure);
                const float slope = saturated * 17.67f * 243.5f / pown(warmed + 243.5f, 2);
                condensed += (vapour - condensed - saturated) / (1.0f + LATENT_WARMING * slope);
            }
            condensed = fmax(condensed, -cloud);
        }
        cloud += condensed;

        const float converted = 1e-3f * fmax(cloud - CLOUD_THRESHOLD, 0.0f);
        const float collected = 0.4f * cloud * pow(rain_flux + 1e-6f, 0.78f);
        const float rained = fmin(interval * (converted + collected), cloud);
        rain_flux += rained * air_mass / interval;

        temperatures[at] = temperature + LATENT_WARMING * condensed;
        vapours[at] = vapour - condensed;
        clouds[at] = cloud - rained;
    }
    rainfall[column] = rain_flux * interval;
}
