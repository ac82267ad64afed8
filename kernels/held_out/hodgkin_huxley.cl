/* Advances nerve cells by a few time steps of the Hodgkin-Huxley model, in millivolts and milliseconds. */
static float linear_rate(float x)
{
    return fabs(x) < 1e-6f ? 1.0f : -x / expm1(-x);
}

static float relax_gate(float gate, float opening, float closing, float interval)
{
    float settled = opening / (opening + closing);
    return settled + (gate - settled) * exp(-interval * (opening + closing));
}

kernel void hodgkin_huxley(global float *voltages, global float *gates, global const float *stimuli, int cells,
                           int steps, float interval)
{
    int id = get_global_id(0);
    if (id >= cells)
        return;

    float v = voltages[id];
    float m = gates[id], h = gates[cells + id], n = gates[2 * cells + id];
    for (int i = 0; i < steps; i++) {
        m = relax_gate(m, linear_rate((v + 40.0f) / 10.0f), 4.0f * exp(-(v + 65.0f) / 18.0f), interval);
        h = relax_gate(h, 0.07f * exp(-(v + 65.0f) / 20.0f), 1.0f / (1.0f + exp(-(v + 35.0f) / 10.0f)), interval);
        n = relax_gate(n, 0.1f * linear_rate((v + 55.0f) / 10.0f), 0.125f * exp(-(v + 65.0f) / 80.0f), interval);

        float sodium = 120.0f * m * m * m * h * (v - 50.0f);
        float potassium = 36.0f * n * n * n * n * (v + 77.0f);
        float leak = 0.3f * (v + 54.4f);
        v += interval * (stimuli[id] - sodium - potassium - leak);
    }
    voltages[id] = v;
    gates[id] = m;
    gates[cells + id] = h;
    gates[2 * cells + id] = n;
}
