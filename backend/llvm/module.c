/* The module: its life, linking, bitcode, and small questions about its functions. */
#include "llvm/module.h"

#include "builtins/builtins.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

/* Named metadata with the frontend_mode bits of each object in the module. */
#define MODES_METADATA "cruller.modes"

static void log_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *frontend)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    fprintf(((struct frontend *)frontend)->log, "error: %s\n", text);
    LLVMDisposeMessage(text);
}

void frontend_open(struct frontend *frontend)
{
    frontend->context = LLVMContextCreate();
    frontend->builder = LLVMCreateBuilderInContext(frontend->context);
    LLVMContextSetDiagnosticHandler(frontend->context, log_diagnostic, frontend);
}

void frontend_close(struct frontend *frontend)
{
    LLVMDisposeBuilder(frontend->builder);
    LLVMContextDispose(frontend->context);
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void set_attribute(LLVMValueRef function, const char *name, bool is_on)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    if (is_on)
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
    else
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void mark_speculatable(LLVMValueRef function)
{
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable"};
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        set_attribute(function, attributes[i], true);
}

bool has_mark(LLVMValueRef function, const char *mark)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, mark, strlen(mark));
}

void add_mark(LLVMValueRef function, const char *mark)
{
    LLVMAddTargetDependentFunctionAttr(function, mark, "");
}

bool is_from_source(LLVMValueRef function)
{
    return has_mark(function, SOURCE_MARK);
}

LLVMTypeRef by_value_type(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind("byval"));
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

unsigned count_instructions(LLVMValueRef function)
{
    unsigned count = 0;
    llvm_for_each_block(block, function)
        llvm_for_each_inst(inst, block)
            count++;
    return count;
}

const char *source_name_of(struct arena *arena, LLVMValueRef function)
{
    const char *name = name_of(function);
    if (!starts_with(name, "_Z"))
        return name;
    char *identifier;
    int length = (int)strtoul(name + 2, &identifier, 10);
    return length > 0 ? arena_printf(arena, "%.*s", length, identifier) : name;
}

static void record_modes(struct frontend *frontend, LLVMModuleRef module, unsigned modes)
{
    LLVMMetadataRef bits = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(frontend->context), modes, false));
    LLVMMetadataRef node = LLVMMDNodeInContext2(frontend->context, &bits, 1);
    LLVMAddNamedMetadataOperand(module, MODES_METADATA, LLVMMetadataAsValue(frontend->context, node));
}

/* A mode that permits something holds if every object was compiled with it, and one that demands something if any was.
 */
static unsigned recorded_modes(struct frontend *frontend)
{
    unsigned count = LLVMGetNamedMetadataNumOperands(frontend->module, MODES_METADATA);
    LLVMValueRef *nodes = ARENA_NEW(frontend->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(frontend->module, MODES_METADATA, nodes);
    unsigned of_all = count ? ~0u : 0, of_any = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned modes = LLVMConstIntGetZExtValue(LLVMGetOperand(nodes[i], 0));
        of_all &= modes;
        of_any |= modes;
    }
    return of_all | (of_any & FRONTEND_EXACT_DIVISION);
}

static void merge(struct frontend *frontend, LLVMModuleRef module)
{
    if (!frontend->module)
        frontend->module = module;
    else if (LLVMLinkModules2(frontend->module, module))
        arena_fail(frontend->arena, "the programs cannot be linked");
    frontend->modes = recorded_modes(frontend);
}

void add_module(struct frontend *frontend, LLVMModuleRef module, unsigned modes)
{
    /* C99 gives an `inline` function no definition of its own, but programs expect one. */
    llvm_for_each_function(function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, is_kernel(function) ? LLVMWeakODRLinkage : LLVMInternalLinkage);
    record_modes(frontend, module, modes);
    merge(frontend, module);
}

LLVMModuleRef read_bitcode(struct frontend *frontend, const void *bitcode, size_t size)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(bitcode, size, "object");
    LLVMModuleRef module;
    bool is_unreadable = LLVMParseBitcodeInContext2(frontend->context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    if (is_unreadable || LLVMVerifyModule(module, LLVMReturnStatusAction, NULL))
        arena_fail(frontend->arena, "an input is not valid LLVM bitcode");
    const char *target = frontend->part->address_bits == 64 ? "spir64-" : "spir-";
    if (!starts_with(LLVMGetTarget(module), target))
        arena_fail(frontend->arena, "an input is for the target %s, but %s needs %sunknown-unknown",
                   LLVMGetTarget(module), frontend->part->name, target);
    return module;
}

void frontend_add_bitcode(struct frontend *frontend, const void *bitcode, size_t size)
{
    merge(frontend, read_bitcode(frontend, bitcode, size));
}

LLVMMemoryBufferRef frontend_bitcode(struct frontend *frontend)
{
    return LLVMWriteBitcodeToMemoryBuffer(frontend->module);
}

void link_library(struct frontend *frontend)
{
    unsigned options = frontend->modes & FRONTEND_RELAXED_MATH ? BUILTINS_RELAXED_MATH : 0;
    if (frontend->part->has_coarse_math)
        options |= BUILTINS_COARSE_MATH_UNIT;
    if (frontend->part->has_float_denormals && !(frontend->modes & FRONTEND_FLUSH_DENORMALS))
        options |= BUILTINS_KEEPS_DENORMALS;
    if (frontend->modes & FRONTEND_EXACT_DIVISION)
        options |= BUILTINS_EXACT_DIVISION;
    if (frontend->part->has_float_atomics)
        options |= BUILTINS_FLOAT_ATOMICS;
    if (!builtins_link(frontend->module, options))
        arena_fail(frontend->arena, "the built-in functions cannot be linked");
}

void run_passes(struct frontend *frontend, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(frontend->module, passes, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        const char *copy = arena_printf(frontend->arena, "%s", message);
        LLVMDisposeErrorMessage(message);
        arena_fail(frontend->arena, "LLVM refused its passes: %s", copy);
    }
}
