/* The disk cache. A build is a hit if it succeeds with the compiler removed. */
#include "api/installation.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char source[] = SOURCE(kernel void k(global int *out) { *out = VALUE; });
static const char including[] = "#include \"value.h\"\n" SOURCE(kernel void k(global int *out) { *out = VALUE; });

static struct installation installation;
static char *cache_folder;

static void start(void)
{
    installation = install_driver();
    unsetenv("CRULLER_CACHE");
    setenv("XDG_CACHE_HOME", path_in(installation.folder, "caché home"), true);
    cache_folder = path_in(installation.folder, "caché home/cruller");
}

static bool is_hit(const char *text, const char *options)
{
    remove_compiler(&installation);
    bool is_built = !clBuildProgram(program_from(text), 0, NULL, options, NULL, NULL);
    restore_compiler(&installation);
    return is_built;
}

static glob_t entries(void)
{
    glob_t files = {0};
    glob(path_in(cache_folder, "*"), 0, NULL, &files);
    return files;
}

static void write_text(const char *folder, const char *name, const char *text)
{
    write_file(folder, name, text, strlen(text));
}

TEST(api_cache_hits_only_for_the_same_build)
{
    start();
    CHECK(!is_hit(source, "-DVALUE=1"));
    build_program(source, "-DVALUE=1");
    CHECK(is_hit(source, "-DVALUE=1"));
    CHECK(!is_hit(source, "-DVALUE=2"));
    CHECK(!is_hit(SOURCE(kernel void k(global int *out) { *out = -VALUE; }), "-DVALUE=1"));
    CHECK(!chdir(scratch_folder()));
    remove_compiler(&installation);
    CHECK_EQ(result_of(build_program(source, "-DVALUE=1")), 1);
}

TEST(api_cache_keeps_the_log)
{
    start();
    build_program("#warning mind the gap\nkernel void k() {}", NULL);
    remove_compiler(&installation);
    CHECK_CONTAINS(build_log(build_program("#warning mind the gap\nkernel void k() {}", NULL)), "mind the gap");
}

TEST(api_cache_notices_a_new_compiler)
{
    start();
    build_program(source, "-DVALUE=1");
    CHECK(!unlink(path_in(installation.folder, "lib/libcruller-backend.so")));
    write_text(installation.folder, "lib/libcruller-backend.so", "another release");
    CHECK(!is_hit(source, "-DVALUE=1"));
}

TEST(api_cache_notices_included_files)
{
    start();
    const char *first = scratch_folder(), *second = scratch_folder();
    char *options;
    CHECK(asprintf(&options, "-I %s -I %s", first, second) > 0);
    write_text(second, "value.h", "#define VALUE 1\n");
    CHECK_EQ(result_of(build_program(including, options)), 1);
    CHECK(is_hit(including, options));
    write_text(second, "value.h", "#define VALUE 2\n");
    CHECK_EQ(result_of(build_program(including, options)), 2);
    write_text(first, "value.h", "#define VALUE 3\n");
    CHECK_EQ(result_of(build_program(including, options)), 3);
}

TEST(api_cache_notices_the_working_directory)
{
    start();
    for (int value = 1; value <= 2; value++) {
        CHECK(!chdir(scratch_folder()));
        write_text(".", "value.h", value == 1 ? "#define VALUE 1\n" : "#define VALUE 2\n");
        CHECK_EQ(result_of(build_program(including, "-I .")), value);
    }
}

TEST(api_cache_skips_builds_that_use_the_time)
{
    start();
    build_program(source, "-DVALUE=__TIME__[7]");
    CHECK(!is_hit(source, "-DVALUE=__TIME__[7]"));
}

TEST(api_cache_takes_damage_for_a_miss)
{
    start();
    build_program(source, "-DVALUE=5");
    glob_t files = entries();
    CHECK_EQ(files.gl_pathc, 1);
    const char *name = strrchr(files.gl_pathv[0], '/') + 1;
    size_t size;
    char *entry = read_file(files.gl_pathv[0], &size);
    for (size_t at = 0; at < size; at += size / 16) {
        write_file(cache_folder, name, entry, at);
        CHECK(!is_hit(source, "-DVALUE=5"));
        entry[at] ^= 1;
        write_file(cache_folder, name, entry, size);
        CHECK(!is_hit(source, "-DVALUE=5"));
        entry[at] ^= 1;
    }
    CHECK_EQ(result_of(build_program(source, "-DVALUE=5")), 5);
    CHECK(is_hit(source, "-DVALUE=5"));

    CHECK(!unlink(files.gl_pathv[0]) && !mkfifo(files.gl_pathv[0], S_IRWXU));
    CHECK_EQ(result_of(build_program(source, "-DVALUE=5")), 5);
}

TEST(api_cache_is_private)
{
    start();
    umask(0);
    build_program(source, "-DVALUE=1");
    struct stat folder, file;
    CHECK(!stat(cache_folder, &folder) && !stat(entries().gl_pathv[0], &file));
    CHECK_EQ((folder.st_mode | file.st_mode) & (S_IRWXG | S_IRWXO), 0);

    CHECK(!chmod(cache_folder, S_IRWXU | S_IRWXO));
    CHECK(!is_hit(source, "-DVALUE=1"));
    build_program(source, "-DVALUE=2");
    CHECK_EQ(entries().gl_pathc, 1);
}

TEST(api_cache_can_be_off_or_unusable)
{
    start();
    setenv("CRULLER_CACHE", "0", true);
    build_program(source, "-DVALUE=1");
    CHECK(access(cache_folder, F_OK));

    unsetenv("CRULLER_CACHE");
    const char *homes[] = {"/dev/null", "/proc/no/such/folder", installation.library};
    for (size_t i = 0; i < COUNT(homes); i++) {
        setenv("XDG_CACHE_HOME", homes[i], true);
        CHECK_EQ(result_of(build_program(source, "-DVALUE=1")), 1);
    }
}

TEST(api_cache_survives_a_file_size_limit)
{
    start();
    build_program(source, "-DVALUE=1");
    struct rlimit usual;
    CHECK(!getrlimit(RLIMIT_FSIZE, &usual) && !setrlimit(RLIMIT_FSIZE, &(struct rlimit){64, usual.rlim_max}));
    cl_program program = program_from(source);
    cl_int status = clBuildProgram(program, 0, NULL, "-DVALUE=2", NULL, NULL);
    CHECK(!setrlimit(RLIMIT_FSIZE, &usual));
    OK(status);
    CHECK_EQ(entries().gl_pathc, 1);
    CHECK(is_hit(source, "-DVALUE=1"));
}
