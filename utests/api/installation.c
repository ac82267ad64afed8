#include "api/installation.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_in(const char *folder, const char *name)
{
    char *path;
    CHECK(asprintf(&path, "%s/%s", folder, name) > 0);
    return path;
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *contents, block[4096];
    FILE *copy = open_memstream(&contents, size);
    for (size_t count; (count = fread(block, 1, sizeof block, file));)
        fwrite(block, 1, count, copy);
    CHECK(!fclose(copy) && !fclose(file));
    return contents;
}

static void link_compiler(const struct installation *installation)
{
    CHECK(!symlink(UTESTS_BINARY_DIR "/bin/crullerc", installation->compiler));
}

struct installation install_driver(void)
{
    skip_unless_cruller();
    const char *folder = scratch_folder();
    CHECK(!mkdir(path_in(folder, "lib"), S_IRWXU) && !mkdir(path_in(folder, "bin"), S_IRWXU));
    size_t size;
    char *library = read_file(UTESTS_BINARY_DIR "/lib/libcl.so", &size);
    CHECK(library);
    struct installation installation = {folder, write_file(folder, "lib/libcl.so", library, size),
                                        path_in(folder, "bin/crullerc")};
    CHECK(!symlink(UTESTS_BINARY_DIR "/lib/libcruller-backend.so", path_in(folder, "lib/libcruller-backend.so")));
    link_compiler(&installation);
    setenv("OCL_ICD_VENDORS", installation.library, true);
    return installation;
}

void remove_compiler(const struct installation *installation)
{
    OK(clUnloadPlatformCompiler(the_platform()));
    unlink(installation->compiler);
}

void restore_compiler(const struct installation *installation)
{
    remove_compiler(installation);
    link_compiler(installation);
}

void replace_compiler(const struct installation *installation, const char *script)
{
    char text[256];
    remove_compiler(installation);
    int length = snprintf(text, sizeof text, "#!/bin/sh\n%s\n", script);
    CHECK(!chmod(write_file(installation->folder, "bin/crullerc", text, length), S_IRWXU));
}

pid_t find_compiler(const struct installation *installation)
{
    glob_t processes;
    pid_t found = 0;
    CHECK(!glob("/proc/[0-9]*/cmdline", 0, NULL, &processes));
    for (size_t i = 0, size; i < processes.gl_pathc && !found; i++) {
        char *command = read_file(processes.gl_pathv[i], &size);
        if (command && !strncmp(command, installation->folder, strlen(installation->folder)))
            found = (pid_t)strtol(processes.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        free(command);
    }
    globfree(&processes);
    return found;
}

cl_int result_of(cl_program program)
{
    cl_int status, result;
    cl_kernel kernel = clCreateKernel(program, "k", &status);
    OK(status);
    cl_mem buffer = buffer_argument(kernel, 0, NULL, sizeof result);
    launch(kernel, 1, 1);
    read_buffer(buffer, &result, sizeof result);
    OK(clReleaseKernel(kernel));
    OK(clReleaseMemObject(buffer));
    return result;
}
