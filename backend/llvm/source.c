/* Sets Clang up for a part, and records which files a build depends on. */
#include "common/features.h"
#include "llvm/clang.h"
#include "llvm/module.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define PRELUDE_PATH "/<built-in>/opencl-c-base.h"
#define EXTENSIONS_PATH "/<built-in>/extensions.h"
#define HIDE_DOUBLES_PATH "/<built-in>/hide-doubles.h"
#define UNNAMED_SOURCE "<source>"

/* Clang's header of types and constants, then ours. Embedded, so that an installed compiler needs none of Clang's
 * files. */
__asm__(".pushsection .rodata\n"
        "clang_prelude:\n"
        ".ascii \"#pragma clang system_header\\n\"\n"
        ".incbin \"" CLANG_BASE_HEADER "\"\n"
        ".incbin \"" PRELUDE_HEADER "\"\n"
        "clang_prelude_end:\n"
        "extension_header: .incbin \"" EXTENSION_HEADER "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char clang_prelude[] __attribute__((visibility("hidden")));
extern const char clang_prelude_end[] __attribute__((visibility("hidden")));
extern const char extension_header[] __attribute__((visibility("hidden")));

static const char hide_doubles[] = "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n";

static const char *const fixed_arguments[] = {
    "-x",
    "cl",
    "-O2",
    "-fdeclare-opencl-builtins",
    "-include",
    PRELUDE_PATH,
    "-nostdsysteminc",
    "-nobuiltininc",
    "-DCL_VERSION_3_1=310",
    "-D__IMAGE_SUPPORT__=1",
    "-ferror-limit",
    "20",
    /* With these, the header would declare every extension that it knows. */
    "-U__SPIR__",
    "-U__SPIR",
    /* Programs reinterpret memory and pass unset variables, and every other driver lets them. */
    "-relaxed-aliasing",
    "-no-enable-noundef-analysis",
    /* A function that the program calls memcpy or sinf is not C's. */
    "-fno-builtin",
    "-disable-lifetime-markers",
    "-cl-kernel-arg-info",
    /* A float that is cast out of an integer's range saturates, and LLVM may not assume that none is. */
    "-fno-strict-float-cast-overflow",
    /* Warnings until Clang 15, and common in programs that were written before. */
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-Wno-error=incompatible-pointer-types",
    /* Warnings that Intel's driver does not give, and that -Werror would turn against its programs. */
    "-Wno-deprecated-non-prototype",
    "-Wno-null-character",
};

struct arguments {
    struct arena *arena;
    ARRAY(const char *) list, macros;
};

static void add(struct arguments *arguments, const char *argument)
{
    ARRAY_PUSH(arguments->arena, arguments->list, argument);
}

/* What a program gets of doubles. Where they are in software and not advertised, it moves down this list only as far as
 * it must, so that no kernel is slow for writing 0.5 where it means 0.5f. */
enum doubles {
    DOUBLES_ABSENT,
    DOUBLES_WITH_FLOAT_LITERALS, /* only what no kernel reaches names the type */
    DOUBLES_WITHOUT_MACROS,
    DOUBLES_ADVERTISED,
};

/* How Clang is run. The first attempt serves nearly every program. */
struct attempt {
    enum doubles doubles;
    bool declares_extensions; /* which takes longer than a small program takes to build */
    bool lets_builtins_be_hidden;
};

/* OpenCL C 3.1 is 3.0 with some extensions required, so a Clang that does not know it will do. */
static void add_versions(struct arguments *arguments, unsigned language)
{
    unsigned known = language > 300 ? 300 : language;
    add(arguments, arena_printf(arguments->arena, "-cl-std=CL%u.%u", known / 100, known / 10 % 10));
    add(arguments, arena_printf(arguments->arena, "-D__OPENCL_VERSION__=%u", feature_opencl_version()));
    if (language != known) {
        add(arguments, "-U__OPENCL_C_VERSION__");
        add(arguments, arena_printf(arguments->arena, "-D__OPENCL_C_VERSION__=%u", language));
    }
}

static void add_features(struct arguments *arguments, const struct device_part *part, unsigned language,
                         bool has_doubles)
{
    static const char start[] = "-cl-ext=-all", joint[] = ",+";
    size_t size = sizeof start;
    for (enum feature i = 0; i < FEATURE_COUNT; i++) {
        const struct feature_info *feature = &feature_infos[i];
        bool is_on = i == FEATURE_KHR_FP64 || i == FEATURE_C_FP64 ? has_doubles : feature_is_supported(part, i);
        if (!is_on || (feature->kind == FEATURE_LANGUAGE && language < 200))
            continue;
        ARRAY_PUSH(arguments->arena, arguments->macros, feature->name);
        size += strlen(joint) + strlen(feature->name);
    }
    char *enabled = arena_allocate(arguments->arena, size), *end = stpcpy(enabled, start);
    for (uint32_t i = 0; i < arguments->macros.count; i++)
        end = stpcpy(stpcpy(end, joint), arguments->macros.items[i]);
    add(arguments, enabled);
}

static void saw_file(struct clang_job *job, const char *path, const char *contents, size_t size)
{
    struct frontend *frontend = job->user;
    for (uint32_t i = 0; i < frontend->dependencies.count; i++)
        if (!strcmp(frontend->dependencies.items[i].path, path))
            return;
    struct backend_dependency dependency = {arena_printf(frontend->arena, "%s", path),
                                            contents ? XXH3_64bits(contents, size) : BACKEND_FILE_ABSENT};
    ARRAY_PUSH(frontend->arena, frontend->dependencies, dependency);
}

/* Applications often count a string's terminator in its length. */
static struct backend_input trimmed(struct arena *arena, struct backend_input input)
{
    if (input.size > BACKEND_MAX_SOURCE_SIZE)
        arena_fail(arena, "the size of the source is past the limit of %d MiB", BACKEND_MAX_SOURCE_SIZE >> 20);
    while (input.size && !((const char *)input.data)[input.size - 1])
        input.size--;
    if (!input.name)
        input.name = UNNAMED_SOURCE;
    else if (input.name[0] == '-')
        input.name = arena_printf(arena, "./%s", input.name);
    return input;
}

static void add_header(struct arguments *arguments, const char *path)
{
    add(arguments, "-include");
    add(arguments, path);
}

static struct arguments arguments_for(struct frontend *frontend, const struct frontend_options *options,
                                      const struct attempt *attempt, bool has_embedded_headers)
{
    struct arena *arena = frontend->arena;
    struct arguments arguments = {.arena = arena};
    for (size_t i = 0; i < sizeof fixed_arguments / sizeof *fixed_arguments; i++)
        add(&arguments, fixed_arguments[i]);
    add(&arguments,
        frontend->part->address_bits == 64 ? "-triple=spir64-unknown-unknown" : "-triple=spir-unknown-unknown");
    add_versions(&arguments, options->language);
    add(&arguments, "-fbracket-depth");
    add(&arguments, arena_printf(arena, "%d", CLANG_MAX_NESTING));
    add_features(&arguments, frontend->part, options->language, attempt->doubles != DOUBLES_ABSENT);
    if (attempt->declares_extensions)
        add_header(&arguments, EXTENSIONS_PATH);
    if (attempt->doubles != DOUBLES_ABSENT && attempt->doubles != DOUBLES_ADVERTISED)
        add_header(&arguments, HIDE_DOUBLES_PATH);
    if (frontend->part->has_fp64)
        add(&arguments, "-DFP_FAST_FMA=1");
    if (attempt->doubles < DOUBLES_WITHOUT_MACROS)
        add(&arguments, "-cl-single-precision-constant");
    if (frontend->tracks_lines)
        add(&arguments, "-debug-info-kind=line-tables-only");
    /* Embedded headers lie in the working directory, which then comes first. */
    if (has_embedded_headers)
        add(&arguments, "-I.");
    for (uint32_t i = 0; i < options->clang_arguments.count; i++)
        add(&arguments, options->clang_arguments.items[i]);
    add(&arguments, "-I.");
    return arguments;
}

/* Sets `messages` to what Clang said. */
static LLVMModuleRef run_clang(struct frontend *frontend, struct clang_job *job, const char **messages)
{
    char *text = NULL;
    size_t size;
    job->log = open_memstream(&text, &size);
    if (!job->log)
        arena_fail(frontend->arena, "out of memory");
    LLVMModuleRef module = clang_compile(job, frontend->context);
    fclose(job->log);
    *messages = arena_printf(frontend->arena, "%s", text ? text : "");
    free(text);
    return module;
}

/* The type, its vectors and conversions, its constants, or its extension. */
static bool mentions_doubles(const char *messages)
{
    static const char *const words[] = {"double", "'DBL_", "'M_", "fp64"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strstr(messages, words[i]))
            return true;
    return false;
}

static bool names_extension_function(const char *text, size_t size)
{
    static const char *const prefixes[] = {"intel_sub_group_", "intel_work_group_"};
    for (unsigned i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (memmem(text, size, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

/* Returns whether the outcome calls for another attempt. */
static bool revise(struct attempt *attempt, const struct clang_job *job, LLVMModuleRef module, const char *messages)
{
    /* A header or a macro may name an extension's function where the source does not. */
    if (!module && !attempt->declares_extensions && names_extension_function(messages, strlen(messages)))
        attempt->declares_extensions = true;
    else if (!module && attempt->doubles == DOUBLES_ABSENT && mentions_doubles(messages))
        attempt->doubles = DOUBLES_WITH_FLOAT_LITERALS;
    else if (attempt->doubles == DOUBLES_WITH_FLOAT_LITERALS && (!module || job->used_doubles))
        attempt->doubles = DOUBLES_WITHOUT_MACROS;
    /* With its own clamp(float, float, float), a program may rely on C to convert the arguments of clamp(x, 0, 1). */
    else if (!module && !attempt->lets_builtins_be_hidden && strstr(messages, "is ambiguous"))
        attempt->lets_builtins_be_hidden = true;
    else
        return false;
    return true;
}

void frontend_add_source(struct frontend *frontend, const struct backend_request *request,
                         const struct backend_input *source, const struct frontend_options *options)
{
    enum { OWN_HEADER_COUNT = 3 };
    struct arena *arena = frontend->arena;
    struct clang_job job = {.directory = request->directory,
                            .is_whole_program = request->action == BACKEND_BUILD,
                            .saw_file = saw_file,
                            .user = frontend};
    struct backend_input *files = ARENA_NEW(arena, struct backend_input, request->input_count + OWN_HEADER_COUNT);
    files[job.file_count++] = (struct backend_input){
        .name = PRELUDE_PATH, .data = clang_prelude, .size = (uintptr_t)clang_prelude_end - (uintptr_t)clang_prelude};
    files[job.file_count++] =
        (struct backend_input){.name = EXTENSIONS_PATH, .data = extension_header, .size = strlen(extension_header)};
    files[job.file_count++] =
        (struct backend_input){.name = HIDE_DOUBLES_PATH, .data = hide_doubles, .size = strlen(hide_doubles)};
    for (uint32_t i = 0; i < request->input_count; i++)
        if (request->inputs[i].kind == BACKEND_HEADER)
            files[job.file_count++] = trimmed(arena, request->inputs[i]);
    job.source = trimmed(arena, *source);
    job.files = files;
    frontend->source_name = job.source.name;

    struct attempt attempt = {.doubles = frontend->part->has_fp64 || frontend->debug & DEBUG_FP64 ? DOUBLES_ADVERTISED
                                                                                                  : DOUBLES_ABSENT,
                              .declares_extensions = names_extension_function(job.source.data, job.source.size)};
    LLVMModuleRef module = NULL;
    const char *messages;
    do {
        LLVMDisposeModule(module);
        struct arguments arguments = arguments_for(frontend, options, &attempt, job.file_count > OWN_HEADER_COUNT);
        job.arguments = arguments.list.items;
        job.argument_count = arguments.list.count;
        job.macros = arguments.macros.items;
        job.macro_count = arguments.macros.count;
        job.has_doubles = attempt.doubles != DOUBLES_ABSENT;
        job.lets_builtins_be_hidden = attempt.lets_builtins_be_hidden;
        module = run_clang(frontend, &job, &messages);
    } while (revise(&attempt, &job, module, messages));
    fputs(messages, frontend->log);
    frontend->used_clock = job.used_clock;
    if (!module)
        arena_fail(arena, "%s", "");
    add_module(frontend, module, options->modes);
}
