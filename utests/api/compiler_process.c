/* The compiler runs in a process that may fail, and that the application must not notice. */
#include "api/installation.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char source[] = SOURCE(kernel void k(global int *out) { *out = 7; });

static void check_build_works(void)
{
    CHECK_EQ(result_of(build_program(source, NULL)), 7);
}

static struct installation install_without_cache(void)
{
    setenv("CRULLER_CACHE", "0", true);
    return install_driver();
}

TEST(api_compiler_missing)
{
    struct installation installation = install_without_cache();
    remove_compiler(&installation);
    char *log = failed_build_log(source, NULL);
    CHECK_CONTAINS(log, "crullerc could not be started");
    CHECK_CONTAINS(log, "No such file");
    restore_compiler(&installation);
    check_build_works();
}

TEST(api_compiler_crashes_or_babbles)
{
    static const char *const scripts[] = {"kill -KILL $$", "head -c 20 >/dev/null; kill -KILL $$",
                                          "echo this is no message at all >&0", "printf '\\001RrC\\377' >&0"};
    struct installation installation = install_without_cache();
    for (size_t i = 0; i < COUNT(scripts); i++) {
        replace_compiler(&installation, scripts[i]);
        CHECK_CONTAINS(failed_build_log(source, NULL), "ended without an answer");
    }
    restore_compiler(&installation);
    check_build_works();
}

TEST(api_compiler_killed_while_idle)
{
    struct installation installation = install_without_cache();
    check_build_works();
    pid_t compiler = find_compiler(&installation);
    CHECK(compiler && !kill(compiler, SIGKILL));
    check_build_works();
}

TEST(api_compiler_starts_late_and_stays)
{
    struct installation installation = install_without_cache();
    program_from(source);
    CHECK(!find_compiler(&installation));
    check_build_works();
    pid_t compiler = find_compiler(&installation);
    check_build_works();
    CHECK(compiler && find_compiler(&installation) == compiler);
    OK(clUnloadPlatformCompiler(the_platform()));
    CHECK(!find_compiler(&installation));
}

TEST(api_compiler_holds_no_descriptor_of_ours)
{
    struct installation installation = install_without_cache();
    int ends[2];
    CHECK(!pipe(ends));
    check_build_works();
    close(ends[1]);
    struct pollfd reader = {.fd = ends[0]};
    CHECK(poll(&reader, 1, 0) == 1 && reader.revents & POLLHUP);

    char pattern[64], target[64];
    glob_t descriptors;
    snprintf(pattern, sizeof pattern, "/proc/%d/fd/*", find_compiler(&installation));
    CHECK(!glob(pattern, 0, NULL, &descriptors));
    for (size_t i = 0; i < descriptors.gl_pathc; i++) {
        ssize_t length = readlink(descriptors.gl_pathv[i], target, sizeof target - 1);
        target[length > 0 ? length : 0] = '\0';
        CHECK(strstr(target, "socket:") || !strcmp(target, "/dev/null"));
    }
}

static volatile sig_atomic_t child_signals;

static void count_signal(int number)
{
    child_signals += number == SIGCHLD;
}

TEST(api_compiler_is_no_child)
{
    install_without_cache();
    signal(SIGCHLD, count_signal);
    check_build_works();
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
    OK(clUnloadPlatformCompiler(the_platform()));
    CHECK_EQ(child_signals, 0);

    signal(SIGCHLD, SIG_IGN);
    check_build_works();
}

TEST(api_compiler_is_not_shared_with_a_fork)
{
    struct installation installation = install_without_cache();
    check_build_works();
    pid_t compiler = find_compiler(&installation), child = fork();
    for (int i = 0; i < 4; i++)
        CHECK_CONTAINS(failed_build_log(child ? "parent" : "child", NULL), child ? "parent" : "child");
    if (!child) {
        OK(clUnloadPlatformCompiler(the_platform()));
        _exit(EXIT_SUCCESS);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    check_build_works();
    CHECK_EQ(find_compiler(&installation), compiler);
}

TEST(api_compiler_works_with_standard_streams_closed)
{
    install_without_cache();
    the_queue();
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    build_program(source, NULL);
    CHECK(fcntl(STDIN_FILENO, F_GETFD) < 0 && fcntl(STDOUT_FILENO, F_GETFD) < 0);
    check_build_works();
}

TEST(api_build_leaves_floating_point_traps_alone)
{
    const int traps = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW;
    feenableexcept(traps);
    build_kernel(SOURCE(kernel void k(global float *out) {
                     float zero = 0, huge = 1e38f;
                     out[0] = 2 / zero + zero / zero + huge * huge + log(zero);
                 }),
                 NULL);
    CHECK_EQ(fegetexcept(), traps);
    fedisableexcept(traps);
}

static size_t count_paths(const char *pattern)
{
    glob_t paths;
    CHECK(!glob(pattern, 0, NULL, &paths));
    size_t count = paths.gl_pathc;
    globfree(&paths);
    return count;
}

/* Goes round the ICD loader, which never unloads a driver. The objects are released by the loader's functions, which
 * only follow each one's dispatch table. */
static void use_and_unload(const struct installation *installation)
{
    void *library = dlopen(installation->library, RTLD_NOW);
    CHECK(library);
    cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *) = dlsym(library, "clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    cl_device_id device;
    OK(get_platforms(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, NULL);
    OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    CHECK(find_compiler(installation));
    OK(clReleaseProgram(program));
    OK(clReleaseContext(context));
    CHECK(!dlclose(library));
    CHECK(!dlopen(installation->library, RTLD_NOW | RTLD_NOLOAD));
    CHECK(!find_compiler(installation));
}

TEST(api_library_unloads)
{
    struct installation installation = install_without_cache();
    setenv("OCL_ICD_VENDORS", scratch_folder(), true);
    use_and_unload(&installation);
    size_t descriptors = count_paths("/proc/self/fd/*");
    use_and_unload(&installation);
    CHECK_EQ(count_paths("/proc/self/fd/*"), descriptors);

    pid_t child = fork();
    if (!child)
        _exit(EXIT_SUCCESS);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}
