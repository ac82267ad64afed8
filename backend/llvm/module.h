/* What the steps of the front end share: ways to walk and mark LLVM's IR, and their entry points. */
#ifndef LLVM_MODULE_H
#define LLVM_MODULE_H

#include "llvm/frontend.h"

#include <string.h>

/* SPIR's numbers. */
enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

/* Marks a function that the program defines, as opposed to the library. */
#define SOURCE_MARK "cruller-source"

/* Gives dword b of kernel argument a, for structs that are passed by value. */
#define ARGUMENT_INTRINSIC "__gen_argument"

/* Turns a pointer that stands for an image, a sampler or an event into that type, or back. */
#define HANDLE_CAST_INTRINSIC "__gen_handle_cast"

/* An fpext that LLVM cannot see through. */
#define WIDEN_INTRINSIC "__gen_widen"

#define llvm_for_each_function(f, module) \
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
#define llvm_for_each_global(g, module) for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))
#define llvm_for_each_block(b, function) \
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b))
#define llvm_for_each_inst(i, block) \
    for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i))
#define llvm_for_each_use(u, value) for (LLVMUseRef u = LLVMGetFirstUse(value); u; u = LLVMGetNextUse(u))

static inline const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static inline bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

static inline bool is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

static inline LLVMTypeRef element_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static inline unsigned element_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

/* Or a vector of them. */
static inline bool is_double(LLVMTypeRef type)
{
    return LLVMGetTypeKind(element_type(type)) == LLVMDoubleTypeKind;
}

static inline enum address_space space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static inline LLVMTargetDataRef layout_of(const struct frontend *frontend)
{
    return LLVMGetModuleDataLayout(frontend->module);
}

/* The function that an instruction calls; NULL for anything but a direct call. */
static inline LLVMValueRef callee_of(LLVMValueRef inst)
{
    return LLVMIsACallInst(inst) ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
}

/* module.c */
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
void set_attribute(LLVMValueRef function, const char *name, bool is_on);
bool has_mark(LLVMValueRef function, const char *mark); /* an attribute of our own */
void add_mark(LLVMValueRef function, const char *mark);
bool is_from_source(LLVMValueRef function);
LLVMTypeRef by_value_type(LLVMValueRef function, unsigned index); /* of a parameter, or NULL */
unsigned count_instructions(LLVMValueRef function);
const char *source_name_of(struct arena *arena, LLVMValueRef function); /* without its mangling */
void mark_speculatable(LLVMValueRef function);
LLVMModuleRef read_bitcode(struct frontend *frontend, const void *bitcode, size_t size);
void add_module(struct frontend *frontend, LLVMModuleRef module, unsigned modes);
void link_library(struct frontend *frontend);
void run_passes(struct frontend *frontend, const char *passes);

/* optimize.c: leaves no switch and no irreducible loop. It changes a function only once, since the importer calls it
 * for new routines while it is reading another function. */
void lower_control_flow(struct frontend *frontend);

/* c_maths.c */
void redirect_c_maths(struct frontend *frontend);

/* sines.c: equal angles must be one value by then. */
bool has_sines_and_cosines(const struct frontend *frontend);
void pair_sines(struct frontend *frontend);

/* unrolling.c */
#define MAX_UNROLLED_SIZE 65536
void limit_unrolling(struct frontend *frontend, LLVMValueRef function);

/* calls.c */
void match_calls(struct frontend *frontend);

/* kernels.c: fills `kernels`, and leaves each a function that nothing calls and that takes no struct by value. */
void find_kernels(struct frontend *frontend);

/* inlining.c: marks the functions to inline. The late round refuses recursion. */
enum inlining_round { INLINE_EARLY, INLINE_LATE };
struct inlining_plan {
    bool has_deferred; /* a function that the late round may inline */
    bool has_recursion;
};
struct inlining_plan plan_inlining(struct frontend *frontend, enum inlining_round round);

/* facts.c: tells LLVM what holds on a GPU, and takes back what does not. */
void guard_divisors(struct frontend *frontend);
void correct_attributes(struct frontend *frontend);
void hide_stored_halves(struct frontend *frontend);
void apply_required_sizes(struct frontend *frontend);
void separate_address_spaces(struct frontend *frontend, LLVMValueRef function);

/* data.c: the offset of a global or constant variable in its segment, which gains it if it lacks it. */
uint32_t place_variable(struct frontend *frontend, LLVMValueRef variable);
enum binary_buffer buffer_of(LLVMValueRef variable);
uint64_t constant_bits(struct frontend *frontend, LLVMValueRef scalar, unsigned first_bit); /* 64 of them */

#endif
