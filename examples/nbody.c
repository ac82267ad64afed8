/* Gravity between bodies that are kept in images: a position with its mass in one texel, a velocity in another. */
#include "example.h"

#include <math.h>

enum { BODIES = 64, STEPS = 10 };

static const float time_step = 0.01f, softening = 0.05f;

struct system {
    float positions[BODIES][4], velocities[BODIES][4];
};

/* A spiral that turns about its axis. */
static struct system first_system(void)
{
    struct system system;
    for (int i = 0; i < BODIES; i++) {
        float radius = 0.5f + (float)i / 32, x = radius * cosf((float)i * 2.4f), y = radius * sinf((float)i * 2.4f);
        memcpy(system.positions[i], (float[]){x, y, (float)(i % 5) / 10, 0.2f + (float)(i % 3) / 10}, sizeof(float[4]));
        memcpy(system.velocities[i], (float[]){-y, x, 0, 0}, sizeof(float[4]));
    }
    return system;
}

static void step_on_host(struct system *system)
{
    for (int i = 0; i < BODIES; i++) {
        for (int j = 0; j < BODIES; j++) {
            double offset[3], squared = softening;
            for (int axis = 0; axis < 3; axis++) {
                offset[axis] = system->positions[j][axis] - system->positions[i][axis];
                squared += offset[axis] * offset[axis];
            }
            for (int axis = 0; axis < 3; axis++)
                system->velocities[i][axis] += time_step * offset[axis] * system->positions[j][3] / pow(squared, 1.5);
        }
    }
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            system->positions[i][axis] += time_step * system->velocities[i][axis];
}

struct form {
    const char *kernel;
    size_t width, height;
    cl_int steps_per_launch;
};

/* A kernel cannot write the image that it reads, so two sets of images swap roles after each launch. */
static struct system run_on_gpu(const struct gpu *gpu, struct form form)
{
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    struct system system = first_system();
    cl_mem positions[2], velocities[2];
    for (int i = 0; i < 2; i++) {
        positions[i] = create_image(gpu, format, form.width, form.height, i ? NULL : system.positions);
        velocities[i] = create_image(gpu, format, form.width, form.height, i ? NULL : system.velocities);
    }
    int now = 0;
    for (int step = 0; step < STEPS; step += form.steps_per_launch, now = !now) {
        struct launch launch = {
            .kernel = form.kernel,
            .global = {form.width, form.height},
            .arguments = {ARG(positions[!now]), ARG(velocities[!now]), ARG(positions[now]), ARG(velocities[now]),
                          ARG(time_step), ARG(softening)},
        };
        if (form.steps_per_launch > 1) {
            launch.local[0] = BODIES;
            launch.arguments[6] = (struct argument)ARG(form.steps_per_launch);
            launch.arguments[7] = (struct argument){sizeof system.positions, NULL};
        }
        enqueue(gpu, &launch);
    }
    read_image(gpu, positions[now], form.width, form.height, system.positions);
    read_image(gpu, velocities[now], form.width, form.height, system.velocities);
    for (int i = 0; i < 2; i++) {
        CHECK(clReleaseMemObject(positions[i]));
        CHECK(clReleaseMemObject(velocities[i]));
    }
    return system;
}

static void compare(const char *name, const struct system *got, const struct system *expected)
{
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 4; axis++)
            if (!(fabsf(got->positions[i][axis] - expected->positions[i][axis]) < 1e-4f &&
                  fabsf(got->velocities[i][axis] - expected->velocities[i][axis]) < 1e-3f))
                fail("%s: body %d is not where the host has it", name, i);
    fprintf(stderr, "%s: %d bodies agree with the host after %d steps\n", name, BODIES, STEPS);
}

int main(void)
{
    static const struct form forms[] = {
        {"step_1d", BODIES, 0, 1},
        {"step_2d", 8, BODIES / 8, 1},
        {"many_steps", BODIES, 0, STEPS},
    };
    struct system expected = first_system();
    for (int step = 0; step < STEPS; step++)
        step_on_host(&expected);

    struct gpu gpu = open_gpu(0);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        struct system got = run_on_gpu(&gpu, forms[i]);
        compare(forms[i].kernel, &got, &expected);
    }
    close_gpu(&gpu);
    return EXIT_SUCCESS;
}
