/* Advances many double pendulums of unit masses and lengths by the classical Runge-Kutta method, in doubles. */
#define GRAVITY 9.81

typedef struct {
    double upper, lower, upper_speed, lower_speed;
} pendulum;

static pendulum rates_of(pendulum p)
{
    double sine = sin(p.upper - p.lower), cosine = cos(p.upper - p.lower);
    double upper_torque = -p.lower_speed * p.lower_speed * sine - 2 * GRAVITY * sin(p.upper);
    double lower_torque = p.upper_speed * p.upper_speed * sine - GRAVITY * sin(p.lower);
    double determinant = 2 - cosine * cosine;
    pendulum rates = {p.upper_speed, p.lower_speed, (upper_torque - cosine * lower_torque) / determinant,
                      (2 * lower_torque - cosine * upper_torque) / determinant};
    return rates;
}

static pendulum advance(pendulum p, pendulum rates, double duration)
{
    p.upper += rates.upper * duration;
    p.lower += rates.lower * duration;
    p.upper_speed += rates.upper_speed * duration;
    p.lower_speed += rates.lower_speed * duration;
    return p;
}

kernel void double_pendulum(global pendulum *pendulums, int steps, double time_step)
{
    int id = get_global_id(0);
    pendulum p = pendulums[id];
    for (int i = 0; i < steps; i++) {
        pendulum k1 = rates_of(p);
        pendulum k2 = rates_of(advance(p, k1, time_step / 2));
        pendulum k3 = rates_of(advance(p, k2, time_step / 2));
        pendulum k4 = rates_of(advance(p, k3, time_step));
        p = advance(advance(p, k1, time_step / 6), k2, time_step / 3);
        p = advance(advance(p, k3, time_step / 3), k4, time_step / 6);
    }
    pendulums[id] = p;
}
