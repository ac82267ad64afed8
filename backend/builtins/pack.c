/* The build tool that writes the archive of archive.h:
 *
 *     pack-builtins OUTPUT [--pointers-32 | --pointers-64 | --always | FILE]...
 *
 * The overloads of one name in one file become one module, with the helpers and tables that they use. */
#include "builtins/archive.h"
#include "builtins/mangling.h"

#include <err.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SYMBOLS = 16384, MAX_ALWAYS_INLINED = 64 /* instructions */ };

/* Until the archive is written, offsets count from the start of `contents`. */
static struct archive_symbol symbols[MAX_SYMBOLS];
static uint32_t symbol_count;
static FILE *contents;
static LLVMContextRef context;
static char *contents_data;
static size_t contents_size;

static const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static bool is_exported(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return !LLVMIsDeclaration(global) && linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage;
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

/* They describe the target that the function was compiled for, and would stop it from being inlined. */
static void remove_string_attributes(LLVMValueRef function)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsStringAttribute(attributes[i])) {
            unsigned length;
            const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
        }
    }
}

/* Clang takes every OpenCL function to be convergent, which pins its calls. Ours are only if they have effects. */
static bool has_no_effects(LLVMValueRef function)
{
    LLVMAttributeRef memory =
        LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("memory"));
    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

/* Kernels pass on variables that only some work-items have set. With `noundef` on a parameter, LLVM would conclude that
 * the others do not exist, and drop the test that guards the rest. Index 0 is the result. */
static void allow_undefined(LLVMValueRef value, unsigned parameters,
                            void (*remove_attribute)(LLVMValueRef, LLVMAttributeIndex, unsigned))
{
    for (unsigned i = 0; i <= parameters; i++)
        remove_attribute(value, i, attribute_kind("noundef"));
}

static void prepare_call(LLVMValueRef call)
{
    allow_undefined(call, LLVMGetNumArgOperands(call), LLVMRemoveCallSiteEnumAttribute);
    LLVMSetInstructionCallConv(call, LLVMIsAIntrinsicInst(call) ? LLVMCCallConv : LLVMSPIRFUNCCallConv);
    if (has_no_effects(LLVMGetCalledValue(call)))
        LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
}

static void prepare_function(LLVMValueRef function)
{
    if (has_no_effects(function))
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
    remove_string_attributes(function);
    allow_undefined(function, LLVMCountParams(function), LLVMRemoveEnumAttributeAtIndex);
    LLVMSetFunctionCallConv(function, LLVMGetIntrinsicID(function) ? LLVMCCallConv : LLVMSPIRFUNCCallConv);
    if (LLVMIsDeclaration(function))
        return;
    if (is_exported(function))
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);

    unsigned size = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst), size++)
            if (LLVMIsACallInst(inst))
                prepare_call(inst);
    }

    unsigned always_inline = attribute_kind("alwaysinline");
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, always_inline);
    bool is_cold = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
    if (!is_cold && (size <= MAX_ALWAYS_INLINED || strstr(name_of(function), "ocl_image"))) {
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(context, always_inline, 0));
    }
}

static LLVMModuleRef read_module(const char *path)
{
    LLVMMemoryBufferRef file;
    LLVMModuleRef module;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &file, &message) ||
        LLVMParseIRInContext(context, file, &module, &message))
        errx(1, "%s: %s", path, message);

    LLVMSetSourceFileName(module, "", 0);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        prepare_function(function);
    for (LLVMValueRef table = LLVMGetFirstGlobal(module); table; table = LLVMGetNextGlobal(table))
        if (is_exported(table))
            LLVMSetLinkage(table, LLVMLinkOnceODRLinkage);
    return module;
}

static uint32_t append(const void *data, size_t size)
{
    while (ftell(contents) % 4)
        fputc(0, contents);
    uint32_t offset = ftell(contents);
    fwrite(data, 1, size, contents);
    return offset;
}

/* Linking the file into a module that declares the members copies them and what they use. */
static void pack_family(LLVMMemoryBufferRef file, const LLVMValueRef *members, size_t count,
                        enum archive_variant variant)
{
    LLVMModuleRef family = LLVMModuleCreateWithNameInContext("", context), source;
    for (size_t i = 0; i < count; i++)
        LLVMAddFunction(family, name_of(members[i]), LLVMGlobalGetValueType(members[i]));
    LLVMMemoryBufferRef view =
        LLVMCreateMemoryBufferWithMemoryRange(LLVMGetBufferStart(file), LLVMGetBufferSize(file), "", false);
    if (LLVMGetBitcodeModuleInContext2(context, view, &source) || LLVMLinkModules2(family, source))
        errx(1, "cannot extract %s", name_of(members[0]));
    if (symbol_count + count > MAX_SYMBOLS)
        errx(1, "more than %d symbols", MAX_SYMBOLS);

    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(family);
    uint32_t size = LLVMGetBufferSize(bitcode), offset = append(LLVMGetBufferStart(bitcode), size);
    for (size_t i = 0; i < count; i++) {
        const char *name = name_of(members[i]);
        symbols[symbol_count++] = (struct archive_symbol){append(name, strlen(name) + 1), variant, offset, size};
    }
    LLVMDisposeMemoryBuffer(bitcode);
    LLVMDisposeModule(family);
}

static int compare_functions(const void *a, const void *b)
{
    return strcmp(name_of(*(const LLVMValueRef *)a), name_of(*(const LLVMValueRef *)b));
}

static bool are_overloads(LLVMValueRef a, LLVMValueRef b)
{
    size_t a_length, b_length;
    const char *a_name = mangling_name(name_of(a), &a_length), *b_name = mangling_name(name_of(b), &b_length);
    return a_length == b_length && memcmp(a_name, b_name, a_length) == 0;
}

static void pack_file(const char *path, enum archive_variant variant)
{
    static LLVMValueRef functions[MAX_SYMBOLS];
    size_t count = 0;
    LLVMModuleRef module = read_module(path);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (is_exported(function) && count < MAX_SYMBOLS)
            functions[count++] = function;
    qsort(functions, count, sizeof *functions, compare_functions);

    LLVMMemoryBufferRef file = LLVMWriteBitcodeToMemoryBuffer(module);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && are_overloads(functions[first], functions[end]))
            end++;
        pack_family(file, functions + first, end - first, variant);
    }
    LLVMDisposeMemoryBuffer(file);
    LLVMDisposeModule(module);
}

static int compare_symbols(const void *left, const void *right)
{
    const struct archive_symbol *a = left, *b = right;
    int order = strcmp(contents_data + a->name, contents_data + b->name);
    return order ? order : (int)a->variant - (int)b->variant;
}

static void write_archive(const char *path)
{
    qsort(symbols, symbol_count, sizeof *symbols, compare_symbols);
    for (uint32_t i = 1; i < symbol_count; i++)
        if (compare_symbols(&symbols[i - 1], &symbols[i]) == 0)
            errx(1, "%s is defined twice", contents_data + symbols[i].name);

    uint32_t start = sizeof(struct archive) + symbol_count * sizeof *symbols;
    for (uint32_t i = 0; i < symbol_count; i++) {
        symbols[i].name += start;
        symbols[i].module += start;
    }
    FILE *output = fopen(path, "wb");
    if (!output || !fwrite(&(struct archive){symbol_count}, sizeof(struct archive), 1, output) ||
        !fwrite(symbols, sizeof *symbols, symbol_count, output) || !fwrite(contents_data, contents_size, 1, output) ||
        fclose(output))
        err(1, "%s", path);
}

int main(int argc, char **argv)
{
    context = LLVMContextCreate();
    static const char *const options[ARCHIVE_VARIANTS] = {
        [ARCHIVE_POINTERS_32] = "--pointers-32",
        [ARCHIVE_POINTERS_64] = "--pointers-64",
        [ARCHIVE_ALWAYS] = "--always",
    };
    if (argc < 3)
        errx(2, "usage: pack-builtins OUTPUT [--VARIANT | FILE]...");

    contents = open_memstream(&contents_data, &contents_size);
    enum archive_variant variant = ARCHIVE_ALWAYS;
    for (int i = 2; i < argc; i++) {
        unsigned option = 0;
        while (option < ARCHIVE_VARIANTS && strcmp(argv[i], options[option]) != 0)
            option++;
        if (option < ARCHIVE_VARIANTS)
            variant = option;
        else
            pack_file(argv[i], variant);
    }
    fclose(contents);
    write_archive(argv[1]);
    return 0;
}
