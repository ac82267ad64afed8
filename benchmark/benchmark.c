#include "benchmark.h"

#include <fnmatch.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_DRIVERS = 8, MAX_SAMPLES = 99 };

static const struct group {
    const char *name, *description;
    void (*run)(void);
} groups[] = {
    {"workloads", "the 20 workloads, by event profiling", compare_workloads},
    {"held-out", "20 kernels that the compiler is not tuned on, by event profiling", compare_held_out},
    {"doubles", "18 maths functions of doubles, by event profiling", compare_doubles},
    {"peak", "dense multiply-adds and a streaming copy, by event profiling", compare_peaks},
    {"features", "sub-groups and half precision, by event profiling", compare_features},
    {"copies", "copies and fills on the device, by event profiling", compare_transfers},
    {"pipelines", "jobs of many launches, whole, by the GPU's clock", compare_pipelines},
    {"builds", "building the workloads with no cache, by the wall clock", compare_builds},
    {"host", "launches, reads, writes and maps, by the wall clock", compare_launches},
};

enum { GROUP_COUNT = sizeof groups / sizeof *groups };

static struct driver drivers[MAX_DRIVERS];
static unsigned driver_count, sample_count = 3;
static const char *row_pattern = "*";

/* Of the first driver's leads over each other one, in the current group. */
static struct lead {
    double log_sum, worst;
    unsigned count;
} leads[MAX_DRIVERS];

void require(cl_int status, const char *action)
{
    if (status) {
        fprintf(stderr, "benchmark: %s failed with error %d\n", action, status);
        exit(EXIT_FAILURE);
    }
}

double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double profiled_us(cl_event event)
{
    cl_ulong start, end;
    REQUIRE(clWaitForEvents(1, &event));
    REQUIRE(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    REQUIRE(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    REQUIRE(clReleaseEvent(event));
    return (double)(end - start) / 1e3;
}

bool driver_has(const struct driver *driver, const char *extension)
{
    char extensions[8192];
    REQUIRE(clGetDeviceInfo(driver->device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    return !extension || strstr(extensions, extension);
}

cl_kernel build_kernel(const struct driver *driver, const char *source, const char *name)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(driver->context, 1, &source, NULL, &status);
    require(status, name);
    require(clBuildProgram(program, 1, &driver->device, "", NULL, NULL), name);
    cl_kernel kernel = clCreateKernel(program, name, &status);
    require(status, name);
    REQUIRE(clReleaseProgram(program));
    return kernel;
}

cl_mem create_buffer(const struct driver *driver, size_t size)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(driver->context, CL_MEM_READ_WRITE, size, NULL, &status);
    require(status, "creating a buffer");
    return buffer;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void compare(const char *name, enum unit unit, measurement *measure, const void *subject)
{
    static const char *const unit_names[] = {"us", "ms", "GB/s", "GFLOPS"};
    if (fnmatch(row_pattern, name, 0))
        return;
    double samples[MAX_DRIVERS][MAX_SAMPLES], medians[MAX_DRIVERS];
    for (unsigned sample = 0; sample < sample_count; sample++)
        for (unsigned i = 0; i < driver_count; i++)
            samples[i][sample] = measure(&drivers[i], subject);

    printf("%-21s %-6s", name, unit_names[unit]);
    for (unsigned i = 0; i < driver_count; i++) {
        qsort(samples[i], sample_count, sizeof **samples, ascending);
        medians[i] = samples[i][sample_count / 2];
        printf(isnan(medians[i]) ? "           -" : "%12.2f", medians[i]);
        if (!i)
            continue;
        double lead = unit <= MILLISECONDS ? medians[i] / medians[0] : medians[0] / medians[i];
        printf(isnan(lead) ? "       -" : "%8.2f", lead);
        if (!isnan(lead))
            leads[i] = (struct lead){leads[i].log_sum + log(lead), leads[i].count ? fmin(leads[i].worst, lead) : lead,
                                     leads[i].count + 1};
    }
    putchar('\n');
    fflush(stdout);
}

static void run_group(const struct group *group)
{
    printf("\n%s: %s\n%28s", group->name, group->description, "");
    for (unsigned i = 0; i < driver_count; i++)
        printf(i ? "%12.10s    lead" : "%12.10s", drivers[i].name);
    putchar('\n');
    memset(leads, 0, sizeof leads);
    group->run();
    for (unsigned i = 1; i < driver_count; i++)
        if (leads[i].count)
            printf("lead over %s: geomean %.2f, worst %.2f\n", drivers[i].name, exp(leads[i].log_sum / leads[i].count),
                   leads[i].worst);
}

/* Cruller goes first, so that leads are its own. */
static void add_driver(cl_platform_id platform)
{
    struct driver driver;
    char platform_name[256], device_name[256];
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &driver.device, NULL))
        return;
    REQUIRE(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
    REQUIRE(clGetDeviceInfo(driver.device, CL_DEVICE_NAME, sizeof device_name, device_name, NULL));
    printf("%s on %s\n", platform_name, device_name);
    snprintf(driver.name, sizeof driver.name, "%.*s", (int)strcspn(platform_name, " ("), platform_name);

    cl_int status;
    driver.context = clCreateContext(NULL, 1, &driver.device, NULL, NULL, &status);
    require(status, "creating a context");
    driver.queue = clCreateCommandQueue(driver.context, driver.device, 0, &status);
    require(status, "creating a queue");
    driver.profiled_queue = clCreateCommandQueue(driver.context, driver.device, CL_QUEUE_PROFILING_ENABLE, &status);
    require(status, "creating a queue");
    unsigned place = strcmp(driver.name, "Cruller") != 0 ? driver_count : 0;
    memmove(&drivers[place + 1], &drivers[place], (driver_count++ - place) * sizeof driver);
    drivers[place] = driver;
}

static int usage(FILE *out, int status)
{
    fprintf(out,
            "usage: benchmark [--samples 1..%d] [--only PATTERN] [GROUP...]\n"
            "Measures every installed OpenCL driver. A lead above 1 means that the first is ahead.\n\n",
            MAX_SAMPLES);
    for (unsigned i = 0; i < GROUP_COUNT; i++)
        fprintf(out, "  %-11s%s\n", groups[i].name, groups[i].description);
    return status;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"samples", required_argument, NULL, 's'}, {"only", required_argument, NULL, 'o'}, {"help", 0, NULL, 'h'}, {0}};
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h')
            return usage(stdout, EXIT_SUCCESS);
        if (option == 'o')
            row_pattern = optarg;
        else if (option != 's' || (sample_count = (unsigned)atoi(optarg)) - 1 >= MAX_SAMPLES)
            return usage(stderr, 2);
    }
    unsigned chosen = 0;
    for (int i = optind; i < argc; i++) {
        unsigned index = 0;
        while (index < GROUP_COUNT && strcmp(groups[index].name, argv[i]) != 0)
            index++;
        if (index == GROUP_COUNT)
            return usage(stderr, 2);
        chosen |= 1u << index;
    }

    setenv("CRULLER_CACHE", "0", true);
    cl_platform_id platforms[MAX_DRIVERS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_DRIVERS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_DRIVERS; i++)
        add_driver(platforms[i]);
    require(driver_count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND, "finding a device");
    for (unsigned i = 0; i < GROUP_COUNT; i++)
        if (!chosen || chosen >> i & 1)
            run_group(&groups[i]);
    return EXIT_SUCCESS;
}
