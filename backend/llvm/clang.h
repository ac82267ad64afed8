/* Runs Clang on one source text. Only this needs C++. */
#ifndef LLVM_CLANG_H
#define LLVM_CLANG_H

#ifdef __cplusplus
extern "C" {
#endif

#include "cruller/backend.h"

#include <llvm-c/Types.h>
#include <stdio.h>

/* Clang recurses on nesting, and macros can grow a source without bound. */
enum {
    CLANG_MAX_TOKENS = 16000000,
    CLANG_MAX_STACK_MIB = 16,
    CLANG_MAX_DESIGNATED_ELEMENTS = 1 << 24,
    CLANG_MAX_NESTING = 1024,
    CLANG_MAX_STATEMENT_DEPTH = 50000
};

struct clang_job {
    const char *const *arguments; /* of `clang -cc1`, without the input */
    unsigned argument_count;
    const char *const *macros; /* defined as 1 ahead of the arguments' own; Clang is slow to parse so many as options */
    unsigned macro_count;
    const char *directory; /* or NULL */
    struct backend_input source;
    const struct backend_input *files; /* these hide files of the same name on disk */
    unsigned file_count;
    bool is_whole_program;        /* so functions that no kernel reaches need no code */
    bool has_doubles;             /* so built-in functions take them, even if cl_khr_fp64 is not defined */
    bool lets_builtins_be_hidden; /* by a function of the program that has their name */
    FILE *log;

    /* Told of each path that was looked for on disk, with its contents or NULL. */
    void (*saw_file)(struct clang_job *job, const char *path, const char *contents, size_t size);
    void *user;

    /* Results. */
    bool used_doubles; /* in a function that got code */
    bool used_clock;   /* __DATE__, __TIME__ or __TIMESTAMP__ was expanded */
};

/* Unoptimised IR, or NULL after errors. */
LLVMModuleRef clang_compile(struct clang_job *job, LLVMContextRef context);

#ifdef __cplusplus
}
#endif

#endif
