/* The program binary, and through it the contract between a kernel's code and whoever launches it.
 *
 * A binary is a little-endian ELF64 file with the sections named below. Users store binaries, so every number here
 * keeps its meaning: enumerations only grow, and a change of layout needs a new version and a migration. */
#ifndef CRULLER_BINARY_H
#define CRULLER_BINARY_H

#include <stdbool.h>
#include <stdint.h>

/* Version 2 added the sections of dispatches, variants and addresses, and the last two kinds of surface. */
#define BINARY_VERSION 2
#define BINARY_OLDEST_VERSION 1

#define BINARY_SECTION_PROGRAM ".cruller.program"         /* one binary_program */
#define BINARY_SECTION_KERNELS ".cruller.kernels"         /* binary_kernel[] */
#define BINARY_SECTION_DISPATCHES ".cruller.dispatches"   /* a binary_dispatch for each kernel */
#define BINARY_SECTION_VARIANTS ".cruller.variants"       /* binary_variant[] */
#define BINARY_SECTION_ADDRESSES ".cruller.addresses"     /* one binary_addresses */
#define BINARY_SECTION_ARGUMENTS ".cruller.arguments"     /* binary_argument[] */
#define BINARY_SECTION_PARAMS ".cruller.params"           /* binary_param[] */
#define BINARY_SECTION_SURFACES ".cruller.surfaces"       /* binary_surface[] */
#define BINARY_SECTION_SAMPLERS ".cruller.samplers"       /* binary_sampler[] */
#define BINARY_SECTION_RELOCATIONS ".cruller.relocations" /* binary_relocation[] */
#define BINARY_SECTION_STRINGS ".cruller.strings"         /* NUL-terminated; offset 0 is the empty string */
#define BINARY_SECTION_CODE ".text"                       /* each kernel starts on a multiple of 64 bytes */
#define BINARY_SECTION_CONSTANTS ".rodata"                /* contents of BINARY_BUFFER_CONSTANTS */
#define BINARY_SECTION_GLOBALS ".data"                    /* first contents of BINARY_BUFFER_GLOBALS */
#define BINARY_SECTION_BITCODE ".llvmbc"                  /* objects and libraries have this and no kernels */

enum binary_type { BINARY_EXECUTABLE, BINARY_OBJECT, BINARY_LIBRARY };

struct binary_program {
    uint32_t version; /* BINARY_VERSION; first in every version */
    uint16_t part;    /* device_part.code */
    uint16_t type;    /* binary_type */
    uint64_t hash;    /* XXH3-64 of the whole file with this field zero */
};

/* The code works only if every buffer lies within these addresses. Version 1 has no such record, and assumes
 * BINARY_LOW_ADDRESSES. */
struct binary_addresses {
    uint64_t first, last;
};

/* The low 4 GiB, but for the null pointer. */
#define BINARY_LOW_ADDRESSES ((struct binary_addresses){1, UINT32_MAX})

/* Elements of one of the array sections. */
struct binary_range {
    uint32_t first, count;
};

enum binary_kernel_flag {
    BINARY_KERNEL_BARRIER = 1 << 0,
    BINARY_KERNEL_PRINTF = 1 << 1,
    BINARY_KERNEL_UNTRACED = 1 << 2,       /* some access goes by address, so it may read or write any buffer */
    BINARY_KERNEL_UNIFORM_GROUPS = 1 << 3, /* the local size must divide the global size */
    BINARY_KERNEL_ARGUMENT_INFO = 1 << 4,  /* arguments have their names, type names and qualifiers */
    BINARY_KERNEL_ATOMICS = 1 << 5,        /* on global memory */
    BINARY_KERNEL_REQUIRED_WIDTH = 1 << 6, /* the source asked for this sub-group size */
    BINARY_KERNEL_LOOP_FREE = 1 << 7,      /* no branch goes backwards, so the code's size bounds its running time */
    BINARY_KERNEL_IGNORES_GROUPS = 1 << 8, /* it asks nothing about its group or sub-group, and has no barrier */
    BINARY_KERNEL_LARGE_GROUPS = 1 << 9,   /* its code is right for groups of 512; else only up to the size below */
    BINARY_KERNEL_LANES_ALONG_Y = 1 << 10, /* work-items fill lanes y first, then x */
    BINARY_KERNEL_BOUNDED = 1 << 11,       /* it loops or calls, but has a BINARY_PARAM_WORK */
};

enum { BINARY_SMALL_GROUP_SIZE = 256 };

/* A thread starts with these registers:
 *
 *     r0                the hardware's header
 *     shared_registers  the params, the same for all threads
 *     local ids         for each of the first `local_id_dimensions`, one uint16_t a lane in whole registers
 *     thread index      with `has_thread_index`, one register whose first dword numbers the thread in its group
 *
 * Work-items fill the lanes of consecutive threads in order, usually x first. Kernels set the float modes themselves.
 */
struct binary_kernel {
    uint32_t name, attributes; /* strings */
    uint32_t flags;            /* binary_kernel_flag */
    uint32_t code_offset, code_size;
    uint8_t width; /* work-items a thread: 8, 16 or 32 */
    uint8_t shared_registers;
    uint8_t local_id_dimensions;
    uint8_t has_thread_index;
    uint32_t local_size;             /* bytes of local variables; local arguments are placed after them */
    uint32_t scratch_size;           /* bytes of hardware scratch a thread */
    uint32_t private_size;           /* bytes of BINARY_BUFFER_PRIVATE a thread */
    uint32_t required_group_size[3]; /* zeros if there is none */
    struct binary_range arguments, params, surfaces, samplers;
};

/* The dimension along which a thread's lanes run. A row is the work-items of a group that differ only in it. */
static inline unsigned binary_lane_dimension(const struct binary_kernel *kernel)
{
    return kernel->flags & BINARY_KERNEL_LANES_ALONG_Y ? 1 : 0;
}

enum { BINARY_SMALL_RANGE = 1 << 28 };

enum binary_condition {
    /* No buffer or image argument that the kernel may write shares a byte with another argument. */
    BINARY_IF_DISTINCT_BUFFERS = 1 << 0,
    /* No thread spans two rows, so its lanes share their ids in the other two dimensions. */
    BINARY_IF_ROWS_FILL_THREADS = 1 << 1,
    /* In each dimension the global offset and size add up to less than BINARY_SMALL_RANGE. */
    BINARY_IF_SMALL_RANGE = 1 << 2,
    /* Every BINARY_PARAM_BUFFER_OFFSET is 0. Only a pointer into shared virtual memory, or a sub-buffer that starts
       within a cache line, has another. */
    BINARY_IF_NO_OFFSETS = 1 << 3,
    /* Each buffer of a BINARY_SURFACE_TEXELS can be bound so, and shares no byte with another argument. */
    BINARY_IF_TEXELS_FIT = 1 << 4,
    /* The general code would need more threads for a group, or more inputs, than this GPU can give one. */
    BINARY_IF_GROUP_IS_TOO_LARGE = 1 << 7,
    BINARY_KNOWN_CONDITIONS = BINARY_IF_TEXELS_FIT | BINARY_IF_GROUP_IS_TOO_LARGE | BINARY_IF_SMALL_RANGE |
                              BINARY_IF_NO_OFFSETS | BINARY_IF_DISTINCT_BUFFERS | BINARY_IF_ROWS_FILL_THREADS,
};

/* What a launch must be like for a variant to run it. A limit of 0 is none. */
struct binary_guard {
    uint32_t conditions;                        /* binary_condition */
    uint32_t least_group_size, most_group_size; /* work-items */
    uint32_t most_threads_per_eu;               /* that could run at once at the variant's width */
};

/* Other code for a kernel. Of its record, the name, attributes, arguments, local size and required group size are the
 * kernel's. */
struct binary_variant {
    struct binary_guard guard;
    struct binary_kernel record;
};

/* Bits of `loop_inputs`. Bit n stands for argument n, and the last such bit for all later arguments too. */
enum {
    BINARY_LOOP_LAST_ARGUMENT = 61,
    BINARY_LOOP_OTHER_MEMORY, /* memory that can change and that no argument names */
    BINARY_LOOP_POSITION,     /* a work-item's ids */
};

/* How a launch of a kernel is planned. Version 1 has no such records: no variants, and every loop input. */
struct binary_dispatch {
    /* What can change how often the kernel's loops run: an argument's value, or the contents and size of a buffer or
     * an image. The size of the range always may. */
    uint64_t loop_inputs;
    /* The first whose guard holds runs the launch, and else the kernel's own record does. */
    struct binary_range variants;
};

static inline uint64_t binary_loop_argument(uint32_t index)
{
    return UINT64_C(1) << (index < BINARY_LOOP_LAST_ARGUMENT ? index : BINARY_LOOP_LAST_ARGUMENT);
}

enum binary_argument_kind {
    BINARY_ARGUMENT_VALUE,
    BINARY_ARGUMENT_GLOBAL,
    BINARY_ARGUMENT_CONSTANT,
    BINARY_ARGUMENT_LOCAL,
    BINARY_ARGUMENT_IMAGE,
    BINARY_ARGUMENT_SAMPLER,
};

struct binary_argument {
    uint32_t name, type_name; /* strings */
    uint32_t kind;            /* binary_argument_kind */
    uint32_t size;            /* of a value; for a local pointer, the alignment of what it points to */
    uint32_t image_type;      /* cl_mem_object_type */
    uint32_t access;          /* cl_kernel_arg_access_qualifier */
    uint32_t qualifiers;      /* cl_kernel_arg_type_qualifier */
};

/* A pipe is a global buffer that has CL_KERNEL_ARG_TYPE_PIPE, and is laid out as pipe.h says. */
static inline bool binary_is_pipe(const struct binary_argument *argument)
{
    return argument->qualifiers & 1 << 3;
}

/* Where a buffer or an image is named, a number below these is the index of an argument. */
enum binary_buffer {
    BINARY_BUFFER_CONSTANTS = 0xff00,
    BINARY_BUFFER_GLOBALS,
    BINARY_BUFFER_PRINTF,
    BINARY_BUFFER_PRIVATE,
};

/* A launch may be cut into several walkers, for a ragged edge or for its length. In each dimension
 *
 *     global id = GLOBAL_BASE + hardware group id * LOCAL_SIZE + local id
 *     group id  = GROUP_BASE + hardware group id
 *
 * and what a walker adds to GLOBAL_BASE stays below 2^31. Unused dimensions have sizes of 1 and offsets of 0. */
enum binary_param_kind {
    /* Dword `b` of a fact about argument or buffer `a`. Linux patches addresses after the launch is encoded, so no
     * other param derives from one, and on 64-bit parts the input after its low dword holds nothing but its high one.
     */
    BINARY_PARAM_VALUE,          /* its bytes, padded with zeros */
    BINARY_PARAM_BUFFER_ADDRESS, /* 0 for a null pointer */
    BINARY_PARAM_BUFFER_OFFSET,  /* from the start of its surface */
    BINARY_PARAM_LOCAL_ADDRESS,
    BINARY_PARAM_IMAGE_INFO, /* b is a binary_image_info */
    BINARY_PARAM_SAMPLER,    /* the CLK_ bits of OpenCL C, and sampler_levels */

    /* The bytes of the `b` values from argument `a` on, end to end. Together they have at most four. */
    BINARY_PARAM_SMALL_VALUES,

    /* Dword `b` of a 64-bit fact about dimension `a`. */
    BINARY_PARAM_GLOBAL_BASE = 16,
    BINARY_PARAM_GROUP_BASE,
    BINARY_PARAM_LOCAL_SIZE, /* of this walker's groups */
    BINARY_PARAM_ENQUEUED_LOCAL_SIZE,
    BINARY_PARAM_GLOBAL_SIZE,
    BINARY_PARAM_GLOBAL_OFFSET,
    BINARY_PARAM_GROUP_COUNT,

    BINARY_PARAM_WORK_DIMENSIONS = 32,
    /* A thread's private memory starts (r0.5 & 0x3ff) * this many bytes into its buffer; a multiple of 64. */
    BINARY_PARAM_PRIVATE_SCALE,
    BINARY_PARAM_PRINTF_SIZE,

    BINARY_PARAM_CONSTANT = 48, /* the number `a` */

    /* Launch-wide address terms, from the inputs `a` and `b` that earlier params filled: see binary_derive_param. */
    BINARY_PARAM_ADD = 64,
    BINARY_PARAM_SUBTRACT,
    BINARY_PARAM_MULTIPLY,
    BINARY_PARAM_SHIFT_LEFT,
    BINARY_PARAM_RECIPROCAL,       /* the multiplier for dividing by a (Granlund and Montgomery, 1994, figure 4.1) */
    BINARY_PARAM_RECIPROCAL_SHIFT, /* its two shifts, in the low and the high word */
    BINARY_PARAM_MAGNITUDE,        /* of a, read as signed */
    BINARY_PARAM_LOGARITHM,        /* of a, to base 2 and rounded down */
    BINARY_PARAM_LOW_RECIPROCAL,   /* (2^(32 + that logarithm) - 1) / a. To both of these, 0 is 1. */
    BINARY_PARAM_SATURATING_ADD,
    BINARY_PARAM_SATURATING_MULTIPLY,
    BINARY_PARAM_WORK, /* a, which tells the host that a wave of threads should end within so many BINARY_WORK_NS */
    BINARY_PARAM_END,
};

enum { BINARY_WORK_NS = 32 };

enum binary_image_info {
    BINARY_IMAGE_WIDTH,
    BINARY_IMAGE_HEIGHT,
    BINARY_IMAGE_DEPTH,
    BINARY_IMAGE_ARRAY_SIZE,
    BINARY_IMAGE_CHANNEL_TYPE,
    BINARY_IMAGE_CHANNEL_ORDER,
    BINARY_IMAGE_LEVELS,
};

/* Inputs past the shared registers hold intermediate terms and are not sent to the GPU. */
enum { BINARY_MAX_INPUTS = 1024 };

struct binary_param {
    uint16_t kind;  /* binary_param_kind */
    uint16_t input; /* the dword that it fills, counted from the start of r1 */
    uint32_t a, b;
};

/* The value of a param of kind BINARY_PARAM_ADD or later, given the contents of its two inputs. */
static inline uint32_t binary_derive_param(enum binary_param_kind kind, uint32_t a, uint32_t b)
{
    uint32_t log = a > 1 ? 32 - (uint32_t)__builtin_clz(a - 1) : 0, low_log = 31 - (uint32_t)__builtin_clz(a | 1);
    switch (kind) {
    case BINARY_PARAM_ADD: return a + b;
    case BINARY_PARAM_SUBTRACT: return a - b;
    case BINARY_PARAM_MULTIPLY: return a * b;
    case BINARY_PARAM_SHIFT_LEFT: return a << (b & 31);
    case BINARY_PARAM_RECIPROCAL: return a ? (uint32_t)((((UINT64_C(1) << log) - a) << 32) / a) + 1 : 0;
    case BINARY_PARAM_RECIPROCAL_SHIFT: return log ? (log - 1) << 16 | 1 : 0;
    case BINARY_PARAM_MAGNITUDE: return a >> 31 ? -a : a;
    case BINARY_PARAM_LOGARITHM: return low_log;
    case BINARY_PARAM_LOW_RECIPROCAL: return (uint32_t)(((UINT64_C(1) << (32 + low_log)) - 1) / (a ? a : 1));
    case BINARY_PARAM_SATURATING_ADD: return a + b < a ? UINT32_MAX : a + b;
    case BINARY_PARAM_SATURATING_MULTIPLY: return (uint64_t)a * b >> 32 ? UINT32_MAX : a * b;
    case BINARY_PARAM_WORK: return a;
    default: return 0;
    }
}

enum binary_surface_kind {
    BINARY_SURFACE_BUFFER,        /* raw bytes */
    BINARY_SURFACE_SAMPLED_IMAGE, /* read through the sampler */
    BINARY_SURFACE_STORAGE_IMAGE, /* reached by typed data-port messages */
    BINARY_SURFACE_ADDRESS_SPACE, /* 32-bit parts: raw bytes from address 0, so offsets are pointers; no `source` */
    BINARY_SURFACE_BLOCK_IMAGE,   /* reached by media blocks that must stop at its edges */
    /* A buffer that the sampler reads as a 2D image of unsigned integers. A texel has 2^n bytes, for this kind + n. */
    BINARY_SURFACE_TEXELS,
    BINARY_SURFACE_WIDEST_TEXELS = BINARY_SURFACE_TEXELS + 4,
};

enum { BINARY_TEXEL_ROW_SIZE = 4096 }; /* bytes */

enum binary_access { BINARY_ACCESS_READ = 1 << 0, BINARY_ACCESS_WRITE = 1 << 1 };

/* A kernel's surfaces, in order, are its binding table. */
enum { BINARY_MAX_SURFACES = 240 };

struct binary_surface {
    uint16_t source; /* an argument or a binary_buffer */
    uint8_t kind;    /* binary_surface_kind */
    uint8_t access;  /* binary_access */
};

enum { BINARY_SAMPLER_LITERAL = 0xffff };

/* A kernel's samplers, in order, are its table of sampler states. */
struct binary_sampler {
    uint16_t argument; /* or BINARY_SAMPLER_LITERAL */
    uint16_t bits;     /* a literal's CLK_ bits */
};

/* The address of `target` is added to the pointer that stands at `offset` in `buffer`. */
struct binary_relocation {
    uint16_t buffer, target; /* BINARY_BUFFER_CONSTANTS or BINARY_BUFFER_GLOBALS */
    uint32_t offset;
};

/* The printf buffer opens with a dword that counts the bytes taken, itself included; a call adds the size of its
 * record atomically, and writes the record only if it ends within BINARY_PARAM_PRINTF_SIZE. A record is a
 * binary_printf_record, then each argument as a binary_printf_argument and its elements, padded to whole dwords. */
struct binary_printf_record {
    uint32_t size;   /* of the whole record */
    uint32_t format; /* an offset in BINARY_SECTION_CONSTANTS */
};

enum binary_printf_kind {
    BINARY_PRINTF_INTEGER,
    BINARY_PRINTF_FLOAT,
    BINARY_PRINTF_POINTER,
    BINARY_PRINTF_STRING, /* one dword: an offset in BINARY_SECTION_CONSTANTS */
};

struct binary_printf_argument {
    uint8_t kind; /* binary_printf_kind */
    uint8_t element_size, element_count;
    uint8_t reserved;
};

#endif
