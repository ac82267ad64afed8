/* Reads SPIR-V. Khronos's validator checks a module and its translator turns it into LLVM's IR. The translator may be
 * built on another LLVM and trusts its input, so both run as programs of their own. */
#include "llvm/spirv/spirv.h"

#include "common/features.h"
#include "common/library.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DECORATION_SPEC_ID = 1 };

static struct bytes read_and_close(struct arena *arena, int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    struct bytes bytes = {arena_allocate(arena, size > 0 ? size + 1 : 1), 0};
    ssize_t count = size > 0 ? pread(file, bytes.data, size, 0) : 0;
    bytes.size = count > 0 ? count : 0;
    close(file);
    return bytes;
}

/* Returns 0 and the wait status, or an errno. */
static int run_with_files(const char *const *command, const int files[3], int *status)
{
    char path[PATH_MAX];
    if (!library_path(path, command[0]))
        return ENAMETOOLONG;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, files[i], i);
    pid_t child;
    int error = posix_spawn(&child, path, &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!error && waitpid(child, status, 0) < 0)
        error = errno == EINTR ? 0 : errno;
    return error;
}

/* The command's output. If it fails, the build does, with `failure` after what the command said. */
static struct bytes filter(struct frontend *frontend, const char *const *command, struct bytes input,
                           const char *failure)
{
    int files[3], error = 0, status = 0;
    for (int i = 0; i < 3; i++)
        if ((files[i] = memfd_create("spirv", MFD_CLOEXEC)) < 0)
            error = errno;
    if (!error)
        error = pwrite(files[0], input.data, input.size, 0) == (ssize_t)input.size
                    ? run_with_files(command, files, &status)
                    : ENOMEM;
    close(files[0]);
    struct bytes output = read_and_close(frontend->arena, files[1]),
                 messages = read_and_close(frontend->arena, files[2]);
    if (error)
        arena_fail(frontend->arena, "cannot run %s: %s", command[0], strerror(error));
    if (status) {
        fputs(messages.data, frontend->log);
        arena_fail(frontend->arena, "%s", failure);
    }
    return output;
}

static const struct backend_input *specialization_of(const struct backend_request *request, uint32_t id)
{
    const struct backend_input *found = NULL;
    for (const struct backend_input *input = request->inputs; input < request->inputs + request->input_count; input++)
        if (input->kind == BACKEND_SPECIALIZATION && input->name && input->size && strtoul(input->name, NULL, 10) == id)
            found = input;
    return found;
}

/* Writes the request's values over the defaults of a valid module, in which decorations come before constants. */
static void specialize(struct arena *arena, const struct backend_request *request, struct bytes module)
{
    struct map values = {0}; /* by result id */
    spirv_for_each(inst, module) {
        uint32_t opcode = spirv_opcode(inst), length = spirv_length(inst);
        if (opcode == OP_DECORATE && inst[2] == DECORATION_SPEC_ID)
            map_put(arena, &values, spirv_key(inst[1]), (void *)specialization_of(request, inst[3]));
        if (opcode < OP_SPEC_CONSTANT_TRUE || opcode > OP_SPEC_CONSTANT)
            continue;
        const struct backend_input *value = map_get(&values, spirv_key(inst[2]));
        if (value && opcode != OP_SPEC_CONSTANT) {
            *inst = length << 16 | (*(const uint8_t *)value->data ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
        } else if (value) {
            size_t room = (length - 3) * sizeof *inst;
            memcpy(memset(inst + 3, 0, room), value->data, value->size < room ? value->size : room);
        }
    }
}

/* A module of the other byte order is the same words. */
static struct bytes native_copy(struct arena *arena, const struct backend_input *input)
{
    uint32_t *words = memcpy(arena_allocate(arena, input->size + sizeof *words), input->data, input->size);
    enum { SPIRV_MAGIC = 0x07230203 };
    if (__builtin_bswap32(words[0]) == SPIRV_MAGIC)
        for (size_t i = 0; i < input->size / sizeof *words; i++)
            words[i] = __builtin_bswap32(words[i]);
    return (struct bytes){words, input->size};
}

static bool has_whole_instructions(struct bytes module)
{
    const uint32_t *words = module.data;
    size_t at = HEADER_WORDS;
    while (at < module.size / sizeof *words && spirv_length(words + at))
        at += spirv_length(words + at);
    return at * sizeof *words == module.size;
}

void frontend_add_spirv(struct frontend *frontend, const struct backend_request *request,
                        const struct backend_input *input, const struct frontend_options *options)
{
    static const char *const validate[] = {feature_spirv_validator, "-", NULL};
    static const char *const translate[] = {feature_spirv_translator,
                                            "-r",
                                            "--spirv-target-env=CL2.0",
                                            "--spirv-gen-kernel-arg-name-md",
                                            "-o",
                                            "-",
                                            "/dev/stdin",
                                            NULL};
    if (input->size > BACKEND_MAX_SOURCE_SIZE)
        arena_fail(frontend->arena, "the size of the module is past the limit of %d MiB",
                   BACKEND_MAX_SOURCE_SIZE >> 20);
    struct bytes module = native_copy(frontend->arena, input);
    if (has_whole_instructions(module)) {
        module = spirv_drop_hints(frontend->arena, module);
        module = spirv_order_functions(frontend->arena, module);
        module = spirv_complete_interfaces(frontend->arena, module);
    }
    filter(frontend, validate, module, "the SPIR-V module is not valid");
    specialize(frontend->arena, request, module);
    module = spirv_lower_to_calls(frontend->arena, module);
    module = spirv_load_whole_builtins(frontend->arena, module);
    module = spirv_simplify(frontend->arena, module);
    struct bytes bitcode = filter(frontend, translate, module, "the SPIR-V module cannot be translated");
    add_module(frontend, read_bitcode(frontend, bitcode.data, bitcode.size), options->modes);
}
