/* cruller-doctor: says which GPU Cruller found or why it found none, and tests that GPU. */
#include "machine.h"
#include "selftest.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: cruller-doctor [--no-test]\n"
    "Says which GPU Cruller found, or why it found none and what to do, then runs a short self-test.\n"
    "The exit status is 0 if all is well, 1 if there is a problem, and 2 for a wrong command line.\n"
    "\n"
    "  --no-test  run nothing on the GPU\n"
    "  --version  print the version\n";

static cl_platform_id find_platform(void)
{
    enum { MAX_PLATFORMS = 32 };
    cl_platform_id platforms[MAX_PLATFORMS], ours = NULL;
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        char name[256] = "", version[256] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof version, version, NULL);
        printf("Platform:   %s (%s)\n", name, version);
        if (!ours && !strcmp(name, "Cruller"))
            ours = platforms[i];
    }
    return ours;
}

/* Returns false if the file does not name our library. */
static bool report_vendor_file(const char *path)
{
    char library[PATH_MAX] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool is_ours = fgets(library, sizeof library, file) && strstr(library, "libcl.so");
    fclose(file);
    if (!is_ours)
        return false;
    library[strcspn(library, "\n")] = '\0';
    const char *reason = dlopen(library, RTLD_NOW) ? "the ICD loader passes it over" : dlerror();
    report_problem("Install Cruller again, or correct the path in that file.",
                   "The vendor file %s names a library that does not load: %s.", path, reason);
    return true;
}

/* Looks where ocl-icd does (libOpenCL(7)). */
static void report_missing_platform(void)
{
    const char *vendors = getenv("OCL_ICD_VENDORS"), *place = vendors ? vendors : getenv("OPENCL_VENDOR_PATH");
    place = place ? place : "/etc/OpenCL/vendors";
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*.icd", place);
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    bool is_reported = report_vendor_file(place);
    for (size_t i = 0; i < files.gl_pathc && !is_reported; i++)
        is_reported = report_vendor_file(files.gl_pathv[i]);
    globfree(&files);
    if (!is_reported)
        report_problem(vendors ? "Unset OCL_ICD_VENDORS, or set it to the path of cruller.icd."
                               : "Install the package, copy cruller.icd there, or set OCL_ICD_VENDORS to its path.",
                       "There is no vendor file for Cruller in %s, so applications cannot find it.", place);
}

static void print_device(cl_device_id device)
{
    char name[256] = "";
    cl_uint units = 0, mhz = 0;
    cl_ulong memory = 0;
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof mhz, &mhz, NULL);
    clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    printf("Device:     %s, %u EUs at %u MHz, %llu MiB\n", name, units, mhz, (unsigned long long)memory >> 20);
}

static bool examine(bool runs_tests)
{
    struct machine machine;
    printf("Doctor:     Cruller " CRULLER_VERSION "\n");
    if (getenv("CRULLER_DEBUG"))
        printf("Switches:   %s\n", getenv("CRULLER_DEBUG"));
    machine_survey(&machine);
    machine_print(&machine);

    cl_platform_id platform = find_platform();
    cl_device_id device;
    if (!platform) {
        report_missing_platform();
        machine_report_obstacle(&machine);
        return false;
    }
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    if (status) {
        if (!machine_report_obstacle(&machine))
            report_problem("Paste this report into a bug.",
                           "The GPU looks usable, yet Cruller lists no device (error %d).", status);
        return false;
    }
    print_device(device);
    return !runs_tests || self_test(device);
}

int main(int argc, char **argv)
{
    const char *option = argc == 2 ? argv[1] : "";
    if (!strcmp(option, "--help") || !strcmp(option, "--version")) {
        fputs(strcmp(option, "--help") ? "cruller-doctor " CRULLER_VERSION "\n" : usage, stdout);
        return EXIT_SUCCESS;
    }
    if (argc > 1 && strcmp(option, "--no-test") != 0) {
        fputs(usage, stderr);
        return 2;
    }
    /* A hit would hide a missing compiler. */
    setenv("CRULLER_CACHE", "0", true);
    if (!examine(argc == 1))
        return EXIT_FAILURE;
    puts("\nAll is well.");
    return EXIT_SUCCESS;
}
