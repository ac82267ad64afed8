/* The backend's one IR: scalar SSA, from the import of LLVM's IR to the encoder.
 *
 * A function is written for one work-item. Each value then gets a register file:
 *
 *  - A per-lane value belongs to its work-item and is written only in active lanes. Lane n of a slot is always the same
 *    bytes, so each lane is a scalar machine of its own and liveness on the ordinary (logical) graph is exact.
 *  - A uniform value is held once a thread and written with the mask off. When lanes diverge, the thread runs both
 * sides in block order, so such a value must also survive the blocks that lie between its definition and its uses.
 *
 * docs/internals/ir.md describes the text form and what holds at each stage. */
#ifndef IR_IR_H
#define IR_IR_H

#include "common/debug.h"
#include "common/device.h"
#include "cruller/binary.h"
#include "ir/arena.h"
#include "ir/opcodes.h"

#include <stdbool.h>
#include <stdint.h>

enum ir_op {
#define X(id, ...) IR_##id,
    IR_OPCODES(X)
#undef X
        IR_OP_COUNT
};

enum ir_property {
    IR_PURE = 1 << 0,     /* depends only on its sources, and may run anywhere */
    IR_COMMUTES = 1 << 1, /* in its first two sources */
    IR_MATH = 1 << 2,
    IR_READS = 1 << 3,
    IR_WRITES = 1 << 4,
    IR_VARIES = 1 << 5,    /* differs between lanes whatever its sources */
    IR_CONVERGES = 1 << 6, /* depends on which lanes are active */
    IR_PINNED = 1 << 7,
    IR_ENDS_BLOCK = 1 << 8,
    IR_COMPARES = 1 << 9,
    IR_DIVIDES = 1 << 10,      /* integers, for a quotient or a remainder */
    IR_BITWISE = 1 << 11,      /* and, or, xor */
    IR_BOUNDS = 1 << 12,       /* the minimum or maximum of integers */
    IR_SHIFTS = 1 << 13,       /* or rotates; the second source is a count */
    IR_CONVERTS = 1 << 14,     /* a number to another type */
    IR_SATURATES = 1 << 15,    /* can take over the clamping of its result to 0..1 */
    IR_NEEDS_SINGLE = 1 << 16, /* the hardware has no form of it for halves */
    IR_ACCESSES = 1 << 17,     /* has an ir_memory, and an address as its first source */
    IR_HAS_IMAGE = 1 << 18,
    IR_INDEXES = 1 << 19,      /* reads or writes an array in registers, and so no memory */
    IR_GIVES_HALVES = 1 << 24, /* arithmetic with two results, which the passes that move pure operations leave alone */
};

/* How far the pipeline has brought a kernel. Each stage keeps the promises of those before it, but that the last is not
 * SSA; ir/validate.c checks them. */
enum ir_stage {
    IR_STAGE_NONE, /* a fragment, as in the test of one pass: it may mix the operations of all stages */
    IR_STAGE_IMPORTED,
    IR_STAGE_LEGAL,     /* only arithmetic and memory that the part has */
    IR_STAGE_SELECTED,  /* values have files, and operations are hardware instructions */
    IR_STAGE_ALLOCATED, /* values have registers */
    IR_STAGE_COUNT,
};

enum ir_source_kind { IR_KIND_BITS, IR_KIND_SIGNED, IR_KIND_UNSIGNED, IR_KIND_FLOAT };

extern const struct ir_op_info {
    const char *name;
    const char *results, *sources; /* a letter for each: see opcodes.h */
    uint8_t kind;                  /* ir_source_kind */
    uint8_t first_stage, last_stage;
    uint32_t properties;
} ir_ops[IR_OP_COUNT];

/* Whether the operation has any of these ir_property bits. */
static inline bool ir_op_has(enum ir_op op, unsigned properties)
{
    return ir_ops[op].properties & properties;
}

/* Whether, once selected, it may give 16 bits: the low word of its result. */
static inline bool ir_has_word_form(enum ir_op op)
{
    return op == IR_IADD || op == IR_IMUL || (ir_op_has(op, IR_BITWISE | IR_BOUNDS | IR_SHIFTS) && op != IR_ROTL);
}

/* Of an operation whose sources are always as many. */
unsigned ir_source_count(enum ir_op op);

/* In bits. Narrower integers live in 32 bits. A boolean register holds 0 or -1; a half fills a dword's low word, or a
 * word of the packed file. */
enum ir_size { IR_BOOL = 1, IR_16 = 16, IR_32 = 32, IR_64 = 64 };

enum ir_file {
    IR_FILE_LANE,    /* 4 bytes a lane; also every value before the uniformity analysis */
    IR_FILE_WIDE,    /* 8 bytes a lane */
    IR_FILE_PACKED,  /* 2 bytes a lane, in whole registers: after lower_words and lower_halves */
    IR_FILE_UNIFORM, /* dwords; a 64-bit value takes an aligned pair */
    IR_FILE_COUNT,
};

enum ir_operand_kind {
    IR_NONE,
    IR_VALUE,
    IR_IMMEDIATE,
    IR_UNDEFINED,
    IR_THREAD_INPUT, /* a register that dispatch filled and nothing overwrites; `reg` is its byte offset from r0 */
};

/* After selection, a source may read a subword of its value, extended to 32 bits. A per-lane input is packed words. */
enum ir_subword {
    IR_WHOLE,
    IR_U8, /* + the byte's number */
    IR_S8 = IR_U8 + 4,
    IR_U16 = IR_S8 + 4, /* + the word's number */
    IR_S16 = IR_U16 + 2,
    IR_DWORD = IR_S16 + 2,  /* + 0 or 1, of a 64-bit value */
    IR_LANE = IR_DWORD + 2, /* + the lane whose dword all lanes read; only after lower_broadcasts */
    IR_SUBWORD_COUNT = IR_LANE + 32,
};

static inline bool ir_subword_is_byte(enum ir_subword subword)
{
    return subword >= IR_U8 && subword < IR_U16;
}

static inline bool ir_subword_is_word(enum ir_subword subword)
{
    return subword >= IR_U16 && subword < IR_DWORD;
}

static inline bool ir_subword_is_signed(enum ir_subword subword)
{
    return (subword >= IR_S8 && subword < IR_U16) || (subword >= IR_S16 && subword < IR_DWORD);
}

struct ir_operand {
    uint8_t kind;    /* ir_operand_kind */
    uint8_t size;    /* ir_size, of the whole value */
    uint8_t file;    /* ir_file; immediates are uniform */
    uint8_t subword; /* ir_subword */
    bool negate;     /* after selection: minus, or for a bitwise operation complement */
    bool absolute;
    uint16_t reg; /* after allocation: the slot, or for a uniform value the dword, counted within its file */
    union {
        uint32_t value; /* numbers the values of a function densely */
        uint64_t bits;  /* of an immediate, with zeros above its size */
    };
};
_Static_assert(sizeof(struct ir_operand) == 16, "operands are passed in two registers");

enum ir_condition { IR_ALWAYS, IR_EQ, IR_NE, IR_LT, IR_GE, IR_GT, IR_LE };

enum ir_hint {
    IR_NO_SIGNED_WRAP = 1 << 0,
    IR_NO_UNSIGNED_WRAP = 1 << 1,
    IR_MAY_CONTRACT = 1 << 2,    /* a product and a sum may become one fmad */
    IR_MAY_APPROXIMATE = 1 << 3, /* relaxed maths: reciprocals, reassociation, no care for the sign of zero */
    IR_FINITE = 1 << 4,          /* no NaN or infinity is involved */
    IR_SMALL = 1 << 5,           /* the result is below BINARY_SMALL_RANGE */
    IR_UPDATES = 1 << 6,         /* a select that would like its second source's register */
};

enum ir_space {
    IR_GLOBAL,  /* by an address of the device's pointer size; constant memory too */
    IR_LOCAL,   /* by a 32-bit offset in the group's local memory */
    IR_PRIVATE, /* by a 32-bit offset in the work-item's frame */
    IR_SURFACE, /* by a 32-bit offset in `surface`: what traced global accesses, and private ones, become */
};

enum ir_atomic {
    IR_ATOMIC_ADD,
    IR_ATOMIC_SUB,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_SMIN,
    IR_ATOMIC_SMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
    IR_ATOMIC_FMIN, /* these two only with has_float_atomics */
    IR_ATOMIC_FMAX,
};

enum ir_fence { IR_FENCE_LOCAL = 1 << 0, IR_FENCE_GLOBAL = 1 << 1, IR_FENCE_IMAGE = 1 << 2 };

/* A barrier may be split in two, with work between the halves. */
enum ir_barrier { IR_BARRIER_WHOLE, IR_BARRIER_ARRIVE, IR_BARRIER_WAIT };

/* Data moves in 32-bit values: one element of 1, 2 or 4 bytes at any address, or up to four dwords at a multiple of 4.
 * A narrow load fills the rest with zeros. A uniform load may have up to 32 dwords. An atomic of 8 bytes takes and
 * gives each number as two values, low first, and one whose result is unused has no results. */
struct ir_memory {
    uint8_t space;     /* ir_space */
    uint8_t bytes;     /* of an element */
    uint8_t alignment; /* of the address, in bytes, at most 64 */
    uint8_t surface;
    uint8_t atomic;      /* ir_atomic */
    bool is_volatile;    /* never merged, repeated, reordered or dropped */
    bool is_invariant;   /* nothing writes it while the kernel runs */
    bool is_low_only;    /* a narrow load whose users ignore the bits above it, which may then hold anything */
    bool is_once;        /* an atomic that the thread does, and not each lane; its sources are uniform */
    bool is_speculative; /* a load that some lanes do in vain, perhaps outside its surface */
};

/* A block is rows of raw bytes, from byte x of row y as lane 0 has them. The lanes take its elements in turn, each in
 * the low bits of a 32-bit value whose other bits mean nothing; one of 8 bytes is two values. All lanes are active. A
 * block with no width of its own has up to 8 rows of an element for each lane. */
struct ir_image {
    uint8_t surface, sampler;          /* indices in the kernel's tables */
    uint8_t channels;                  /* a bit for each result that is used */
    bool has_level;                    /* of a send: its payload names a level of detail */
    uint8_t element_bytes;             /* of a block: 1, 2, 4 or 8 */
    uint8_t block_width, block_height; /* in bytes and rows; a row counts as padded to a power of two */
};

/* A message. The first `payload_sizes[0]` sources occupy consecutive registers of one file, as do the next
 * `payload_sizes[1]`; both are values or undefined. Later sources are free. The results are consecutive too. A uniform
 * run starts on a register boundary and has a multiple of 8 dwords. */
struct ir_send {
    uint8_t payload_sizes[2];
    uint8_t origin; /* the ir_op that it came from, which says whether it reads, writes or orders memory */
    uint8_t form;   /* the emitter's own */
    union {
        struct ir_memory memory;
        struct ir_image image;
        uint32_t index;
    };
};

enum ir_predicate { IR_UNPREDICATED, IR_IF_FLAG, IR_UNLESS_FLAG };

struct ir_inst {
    struct ir_inst *previous, *next;
    struct ir_block *block;
    struct ir_operand *srcs, *defs;
    uint16_t src_count, def_count;
    uint8_t op;        /* ir_op */
    uint8_t condition; /* ir_condition; on other operations than comparisons, of the result against zero */
    uint8_t hints;     /* ir_hint */
    bool saturate;     /* clamps a float result to 0..1 */

    bool is_scalar;     /* runs once a thread with the mask off; its results are uniform */
    bool early_clobber; /* no result may share a register with a source */

    /* Flags hold booleans within a block. A flag has a bit a lane, so there are four, or two at width 32. */
    uint8_t predicate; /* ir_predicate */
    bool writes_flag;  /* with `condition`, or for a ballot as its temporary */
    uint8_t flag;      /* the one that is read or written */

    uint32_t line; /* in the source, or 0 */
    uint32_t mark; /* free for the running pass */
    union {
        uint32_t index;
        struct {
            uint16_t reduction;    /* an ir_op: a sum, a product of floats, a bound or a bitwise one */
            uint16_t cluster_size; /* of a scan: a power of two */
        };
        struct {
            uint32_t kind, a, b; /* as in binary_param; the terms of a derived one are its positions in `params` */
        } param;
        struct {
            uint32_t offset, size;
        } frame;
        struct {
            uint16_t offset, scale; /* the dword at byte offset + scale * the first source, modulo 2^16 */
        } element;
        struct ir_memory memory;
        struct ir_image image;
        struct ir_send send;
        struct ir_function *callee;
    };
};

/* Blocks are ordered so that every edge but a loop's one back edge goes forward, and a loop's blocks are adjacent. */
struct ir_loop {
    struct ir_loop *parent;
    struct ir_block *preheader, *header, *latch; /* the latch is the loop's last block */
    uint32_t depth;                              /* 1 for an outermost loop */
    bool has_children;
    bool is_divergent; /* lanes may leave it in different trips */
};

struct ir_block {
    struct ir_function *function;
    struct ir_inst *first, *last;
    struct ir_block *successors[2];
    ARRAY(struct ir_block *) predecessors;
    uint32_t index; /* its position in the function */

    /* Set by ir_order_blocks. */
    struct ir_block *dominator;
    struct ir_loop *loop; /* the innermost one, or NULL */
    uint32_t dominance_entry, dominance_exit;

    /* Set by ir_plan_branches. */
    bool is_join;           /* lanes may be waiting for it */
    bool has_scalar_branch; /* all active lanes leave it the same way, and pass no waiting lanes */
};

struct ir_function {
    struct ir_kernel *kernel;
    const char *name;
    ARRAY(struct ir_block *) blocks;
    ARRAY(struct ir_loop *) loops; /* inner ones first */
    uint32_t value_count;
    uint32_t index; /* its position in the kernel */
    bool is_pure;   /* it has no effect, and lanes with the same arguments get the same results */

    /* Set by allocation: a call overwrites the first so many slots, or dwords, of each file, and all flags. */
    uint16_t clobbered[IR_FILE_COUNT];
};

/* How the 128 registers are divided. A lane slot is width / 8 registers and a wide slot twice that. At width 32 each
 * per-lane file is two banks, for lanes 0-15 and 16-31, so that consecutive slots are consecutive in each. */
struct ir_partition {
    uint8_t input_registers;   /* from r0; set with the params */
    uint8_t emitter_registers; /* the last ones, for staging messages and for branching; set before allocation */
    uint8_t first_register[IR_FILE_COUNT];
    uint16_t capacity[IR_FILE_COUNT]; /* slots, or for the uniform file dwords */
    /* If not 0, the file's slots from here on lie a register higher, and no run spans the gap. */
    uint8_t shifted_slot[IR_FILE_COUNT];
};

/* Arrays may take this many registers at the width that a kernel must have, or else at the narrowest. */
enum { IR_MAX_INDEXED_REGISTERS = 64 };

/* One kernel with its own copy of all that it calls. Kernels share nothing, so each can have its own thread. */
struct ir_kernel {
    struct arena *arena;
    const struct device_part *part;
    const char *name;
    uint32_t debug; /* debug_flag */
    uint8_t stage;  /* ir_stage */
    bool optimize;
    bool flushes_denormals; /* -cl-denorms-are-zero */

    ARRAY(struct ir_function *) functions;   /* callees before their callers, so the kernel's own body is last */
    ARRAY(struct binary_argument) arguments; /* the passes look only at kind and qualifiers */
    ARRAY(struct binary_param) params;
    ARRAY(struct binary_surface) surfaces;
    ARRAY(struct binary_sampler) samplers;
    uint32_t frame_size;       /* bytes of private variables a work-item, over all its functions */
    uint32_t indexed_elements; /* dwords a work-item of those that have registers of their own for good */

    /* The import gives local_size, required_group_size, the flags that it knows and, if the source requires one, the
     * width. The passes complete it, but for strings, ranges and the code's place. */
    struct binary_kernel record;
    struct binary_guard guard; /* what this copy of the kernel may assume of its launches */
    uint64_t loop_inputs;      /* as in binary_dispatch */
    struct ir_partition partition;

    ARRAY(uint8_t) code;
    struct ir_code_line {
        uint32_t offset, line;
    } * lines; /* where the code's source line changes */
    uint32_t line_count;
    struct ir_statistics {
        uint32_t instructions, sends, registers, spills, fills;
    } statistics;
};

/* Gives up on the kernel, with a message for the build log. */
#define ir_fail(kernel, ...) arena_fail((kernel)->arena, __VA_ARGS__)

/* Checks an invariant of the compiler's own, in every build. A broken one fails the program's build, not the process.
 */
#define ir_assert(kernel, condition) \
    ((condition) ? (void)0 : ir_fail(kernel, "internal error in %s: expected %s", __func__, #condition))

#define ir_for_each_function(f, kernel)                                \
    for (struct ir_function * f, **f##_at = (kernel)->functions.items; \
         f##_at < (kernel)->functions.items + (kernel)->functions.count && (f = *f##_at); f##_at++)

/* Blocks that are added on the way are visited too. */
#define ir_for_each_block(b, function) for (struct ir_block *b = (function)->blocks.items[0]; b; b = ir_next_block(b))
#define ir_for_each_block_reverse(b, function) \
    for (struct ir_block *b = ARRAY_LAST((function)->blocks); b; b = ir_previous_block(b))

/* The current instruction may be removed; ones that are inserted right next to it are not visited. */
#define ir_for_each_inst(i, block) \
    for (struct ir_inst * i##_next, *i = (block)->first; i && (i##_next = i->next, 1); i = i##_next)
#define ir_for_each_inst_reverse(i, block) \
    for (struct ir_inst * i##_next, *i = (block)->last; i && (i##_next = i->previous, 1); i = i##_next)
#define ir_for_each_phi(i, block) \
    for (struct ir_inst * i##_next, *i = (block)->first; i && i->op == IR_PHI && (i##_next = i->next, 1); i = i##_next)

#define ir_for_each_src(s, inst) for (struct ir_operand *s = (inst)->srcs; s < (inst)->srcs + (inst)->src_count; s++)
#define ir_for_each_def(d, inst) for (struct ir_operand *d = (inst)->defs; d < (inst)->defs + (inst)->def_count; d++)

static inline struct ir_block *ir_next_block(const struct ir_block *block)
{
    return block->index + 1 < block->function->blocks.count ? block->function->blocks.items[block->index + 1] : NULL;
}

static inline struct ir_block *ir_previous_block(const struct ir_block *block)
{
    return block->index ? block->function->blocks.items[block->index - 1] : NULL;
}

static inline struct ir_operand ir_immediate(enum ir_size size, uint64_t bits)
{
    return (struct ir_operand){
        .kind = IR_IMMEDIATE, .size = size, .file = IR_FILE_UNIFORM, .bits = bits & (UINT64_MAX >> (64 - size))};
}

static inline struct ir_operand ir_imm32(uint32_t bits)
{
    return ir_immediate(IR_32, bits);
}

static inline struct ir_operand ir_undefined(enum ir_size size)
{
    return (struct ir_operand){.kind = IR_UNDEFINED, .size = size, .file = IR_FILE_UNIFORM};
}

static inline bool ir_is_value(struct ir_operand operand)
{
    return operand.kind == IR_VALUE;
}

static inline bool ir_is_immediate(struct ir_operand operand)
{
    return operand.kind == IR_IMMEDIATE;
}

static inline bool ir_is_uniform(struct ir_operand operand)
{
    return operand.file == IR_FILE_UNIFORM;
}

/* The size of what the instruction sees. */
static inline enum ir_size ir_read_size(struct ir_operand operand)
{
    return operand.subword ? IR_32 : operand.size;
}

static inline enum ir_file ir_lane_file(enum ir_size size)
{
    return size == IR_64 ? IR_FILE_WIDE : IR_FILE_LANE;
}

/* The ir_property bits of an instruction; a send has those of its origin. */
static inline unsigned ir_properties(const struct ir_inst *inst)
{
    return ir_ops[inst->op == IR_SEND ? inst->send.origin : inst->op].properties;
}

static inline bool ir_touches_memory(const struct ir_inst *inst)
{
    return ir_properties(inst) & (IR_READS | IR_WRITES) && !ir_op_has(inst->op, IR_INDEXES);
}

/* A flag is half of a 32-bit flag register, of which there are two. */
enum { IR_MAX_FLAGS = 4 };

static inline unsigned ir_flag_count(const struct ir_kernel *kernel)
{
    return kernel->record.width == 32 ? IR_MAX_FLAGS / 2 : IR_MAX_FLAGS;
}

/* The first register of a per-lane slot; `half` is 1 for lanes 16-31. */
static inline unsigned ir_slot_register(const struct ir_kernel *kernel, enum ir_file file, unsigned slot, unsigned half)
{
    const struct ir_partition *partition = &kernel->partition;
    unsigned size = (kernel->record.width == 8 || file == IR_FILE_PACKED ? 1 : 2) * (file == IR_FILE_WIDE ? 2 : 1);
    unsigned gaps = partition->shifted_slot[file] ? half + (slot >= partition->shifted_slot[file]) : 0;
    return partition->first_register[file] + (half * partition->capacity[file] + slot) * size + gaps;
}

static inline bool ir_loop_contains(const struct ir_loop *loop, const struct ir_block *block)
{
    return block->index >= loop->header->index && block->index <= loop->latch->index;
}

static inline bool ir_leaves_loop(const struct ir_block *block, const struct ir_loop *loop)
{
    return (block->successors[0] && !ir_loop_contains(loop, block->successors[0])) ||
           (block->successors[1] && !ir_loop_contains(loop, block->successors[1]));
}

static inline bool ir_dominates(const struct ir_block *a, const struct ir_block *b)
{
    return a->dominance_entry <= b->dominance_entry && b->dominance_exit <= a->dominance_exit;
}

/* Equal in all but the register that holds them. */
bool ir_same_operand(struct ir_operand a, struct ir_operand b);

/* The access of a load, store or atomic, before or after it became a send; else NULL. */
const struct ir_memory *ir_memory_of(const struct ir_inst *inst);

/* Whether it reads what nothing writes while the kernel runs. */
bool ir_is_invariant_read(const struct ir_inst *inst);

/* Whether the instruction must stay although nothing uses its results. */
bool ir_has_effect(const struct ir_inst *inst);

/* Whether the hardware instruction has room for an immediate as this source. */
bool ir_takes_immediate(const struct ir_inst *inst, unsigned position);

/* The condition that holds when `condition` does not (for floats, only without NaNs), and with its sides swapped. */
enum ir_condition ir_negate_condition(enum ir_condition condition);
enum ir_condition ir_swap_condition(enum ir_condition condition);

/* Whether this is a comparison whose negated condition gives the opposite result. */
bool ir_can_negate(const struct ir_inst *inst);

/* The width that the source, a variant or a debugging switch demands; 0 if it is free. */
unsigned ir_fixed_width(const struct ir_kernel *kernel);

struct ir_kernel *ir_new_kernel(struct arena *arena, const struct device_part *part, const char *name);

/* A copy that shares nothing with the kernel, which must not be allocated yet. It only reads the original. */
struct ir_kernel *ir_clone_kernel(struct arena *arena, const struct ir_kernel *kernel);

struct ir_function *ir_new_function(struct ir_kernel *kernel, const char *name); /* added last, with no block */
struct ir_block *ir_new_block(struct ir_function *function);                     /* added last */
struct ir_operand ir_new_value(struct ir_function *function, enum ir_size size, enum ir_file file);

/* A zeroed instruction that is in no block yet. */
struct ir_inst *ir_new_inst(struct ir_function *function, enum ir_op op, unsigned def_count, unsigned src_count);
struct ir_inst *ir_clone_inst(struct ir_function *function, const struct ir_inst *inst);
void ir_insert(struct ir_block *block, struct ir_inst *before, struct ir_inst *inst); /* last if `before` is NULL */
void ir_remove(struct ir_inst *inst);
struct ir_inst *ir_first_non_phi(const struct ir_block *block);

/* The index of a surface or a sampler in the kernel's tables, which gain it if they lack it. */
unsigned ir_use_surface(struct ir_kernel *kernel, unsigned source, enum binary_surface_kind kind, unsigned access);
unsigned ir_use_sampler(struct ir_kernel *kernel, struct binary_sampler sampler);

/* The same for a param. It is no input until the thread inputs are laid out. */
enum { IR_NO_INPUT = UINT16_MAX };
unsigned ir_use_param(struct ir_kernel *kernel, enum binary_param_kind kind, uint32_t a, uint32_t b);

#endif
