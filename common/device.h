/* The one table of hardware: what each part can do, which workarounds it needs, and how each PCI id is configured. */
#ifndef COMMON_DEVICE_H
#define COMMON_DEVICE_H

#include <stdbool.h>
#include <stdint.h>

/* Limits that are the same on every part. The smallest GPUs have too few threads for the largest groups. */
enum {
    DEVICE_MAX_GROUP_SIZE = 512,
    DEVICE_LOCAL_MEMORY_SIZE = 64 * 1024,
    DEVICE_MAX_ARGUMENT_BYTES = 1024,
};

/* These only select bit layouts. For anything else, ask a part for a capability or a workaround. */
enum device_generation { DEVICE_GEN7 = 70, DEVICE_GEN75 = 75, DEVICE_GEN8 = 80, DEVICE_GEN9 = 90, DEVICE_GEN11 = 110 };

/* What some parts need beyond their instructions' and commands' own descriptions. Each is applied in one place, which
 * asks for it by name. "Mesa" is version 22.3, and "IGC" Intel's compiler, version 1.0.12504. */
enum device_workaround {
    /* In code. */

    /* cmp to null needs Switch (Ivy Bridge manual, volume 4 part 3, section 6.17). */
    WA_SWITCH_ON_NULL_COMPARE = 1 << 0,
    /* Three sources take at most eight lanes (the same volume, section 3.3.9). */
    WA_SIMD8_TERNARY = 1 << 1,
    /* A double becomes a float by rounding toward zero (the same volume, section 2.4.5). */
    WA_ROUND_BEFORE_NARROWING = 1 << 2,
    /* A cmp of 16 lanes frees its flag too early (WaCMPInstFlagDepClearedEarly; Mesa, brw_fs.cpp). */
    WA_SIMD8_COMPARE = 1 << 3,
    /* bfi2 takes at most eight lanes (WaForceSIMD8ForBFIInstruction; Mesa, brw_fs.cpp). */
    WA_SIMD8_BIT_INSERT = 1 << 4,
    /* Both halves of an instruction on doubles get the same mask (Mesa, brw_fs.cpp). */
    WA_SIMD4_DOUBLES = 1 << 5,
    /* A mach on lanes 8-15 names acc1, which integers lack (Mesa, brw_fs.cpp). */
    WA_FIRST_QUARTER_MACH = 1 << 6,
    /* sr0.1 starts without the place of the group's local memory (Mesa, brw_fs.cpp). */
    WA_SET_LOCAL_OFFSET = 1 << 7,
    /* No two-register destination may follow pow or fdiv directly (Mesa, brw_fs_generator.cpp). */
    WA_NOP_AFTER_POW = 1 << 8,
    /* A flag that is written and never read can hang the EU when the thread ends (WaClearArfDependenciesBeforeEot;
     * Skylake manual, volume 16, entry 0262). */
    WA_READ_FLAGS_BEFORE_END = 1 << 9,
    /* n0 may hold an earlier thread's notification (WaResetN0BeforeGatewayMessage; IGC, skuwa). */
    WA_RESET_NOTIFICATION = 1 << 10,
    /* Conversions to integers need the mode that rounds toward zero (Cherryview manual, volume 16, "Floating-Point
     * Support"). */
    WA_TRUNCATE_MODE_FOR_INTEGERS = 1 << 11,
    /* A half cannot be replicated among three sources (IGC, HWConformity::isGoodAlign16Src). */
    WA_SPREAD_TERNARY_HALVES = 1 << 12,
    /* A message's reply may not overlap its payloads (WaDisableSendSrcDstOverlap; IGC, HWCaps.inc). */
    WA_REPLY_APART_FROM_PAYLOAD = 1 << 13,

    /* In both. */

    /* Typed writes pass through the render cache (Mesa, brw_lower_logical_sends.cpp). */
    WA_IMAGES_USE_RENDER_CACHE = 1 << 14,

    /* In commands. */

    /* Linux clears the media state before each batch (gen6_engine_cs.c), and other clients share the L3 registers. */
    WA_STATE_ENDS_WITH_BATCH = 1 << 15,
    /* 3D clients break if they inherit an L3 that has local memory (Beignet, intel_gpgpu_post_action_gen75). */
    WA_RESTORE_L3_AFTER_BATCH = 1 << 16,
    /* The colour-calculator state must be invalid when GPGPU is selected (Mesa, emit_pipeline_select). */
    WA_CLEAR_COLOUR_STATE = 1 << 17,
    /* A post-sync write needs a stall in a command of its own before it (Skylake manual, volume 16, entry 0673). */
    WA_STALL_BEFORE_WRITE = 1 << 18,
    /* In GPGPU mode, invalidating the texture cache needs a stall (Mesa, iris_emit_raw_pipe_control). */
    WA_STALL_WITH_TEXTURE_INVALIDATE = 1 << 19,
    /* Barriers have to be switched to GPGPU mode after the pipeline is (Mesa, init_glk_barrier_mode). */
    WA_SELECT_BARRIER_MODE = 1 << 20,
    /* The sampler caches texels by address, whatever their format (WaSamplerCacheFlushBetweenRedescribedSurfaceReads;
     * Mesa, iris_blit.c). */
    WA_SAMPLER_IGNORES_FORMAT = 1 << 21,
    /* MEDIA_VFE_STATE needs URB entries even if nothing uses them (Mesa, crocus_upload_compute_state). */
    WA_NEEDS_URB_ENTRIES = 1 << 22,
    /* A flush has ended only when the command streamer has read back its write (Mesa, crocus_emit_end_of_pipe_sync). */
    WA_READ_BACK_FLUSH = 1 << 23,
    /* Beignet keeps textures out of L3, since darktable failed otherwise (its commit 8a51c74d). Mesa keeps them in
     * (setup_l3_config in crocus_state.c), so this applies only when a debug switch asks for it. */
    WA_NO_TEXTURES_IN_L3 = 1 << 24,
};

/* A family of GPUs that run the same code. */
struct device_part {
    const char *name;     /* "skl" */
    const char *codename; /* "Skylake" */
    uint16_t code;        /* names the part in binaries, so it never changes */
    enum device_generation generation;
    uint8_t release;      /* within its generation, as Intel numbers them */
    uint8_t address_bits; /* of an OpenCL pointer: 32 or 64 */
    uint8_t max_width;    /* widest dispatch that we compile for: 16 or 32 */
    bool is_low_power;    /* an Atom part */

    /* Types and arithmetic. */
    bool has_fp16;            /* the type HF; without it, f32to16 and f16to32 only convert */
    bool has_fp64;            /* the type DF */
    bool has_int64;           /* the types Q and UQ */
    bool has_float_denormals; /* cr0 can keep them; else arithmetic always flushes them */
    bool has_half_denormals;  /* the same for halves (Mesa, anv_device.c) */
    bool has_dword_multiply;  /* 32 x 32 bits in one instruction */
    bool has_rotate;          /* rol and ror */
    bool has_full_division;   /* fdiv is within 2.5 ulp over the whole range: IGC emits it alone for x / y */
    bool has_coarse_math;     /* the maths unit is no better than the Ivy Bridge manual promises */

    /* Operands. */
    bool has_free_regions;          /* a two-register destination may draw on one register, in any lanes */
    bool has_aligned_64bit_regions; /* 64-bit operands need equal strides and offsets */
    bool has_align1_ternary;        /* else three sources are packed, or replicated dwords */
    bool has_later_byte_sources;    /* else only the first source may be a byte */
    bool has_bitwise_modifiers;     /* a logical instruction takes "negate" for a complement */
    bool has_math_modifiers;        /* Mesa uses them on Gen7 too, but neither the manual nor iga64 has them */
    bool has_16_addresses;          /* in a0; else 8 */

    /* Branches. */
    bool has_long_jumps;   /* jmpi has 32 bits of offset */
    bool has_goto;         /* goto and join */
    bool has_goto_on_true; /* a forward goto takes the lanes whose predicate holds; else the others */

    /* Messages. */
    bool has_split_send;       /* sends */
    bool has_wide_a64;         /* loads and stores by a 64-bit address in 16 lanes; else 8 */
    bool has_float_atomics;    /* the minimum and the maximum of 32-bit floats */
    bool has_scalar_gather;    /* one dword for a whole thread comes by a byte gather, as from Intel's compiler */
    bool has_lod_zero;         /* sampler messages without a level, whose reply may be cut short */
    bool has_headerless_typed; /* typed messages without a header */
    bool has_typed_reads;      /* of every format; earlier data ports convert only a few */
    bool has_ordered_local;    /* local memory never needs a fence */
    bool has_local_fence;      /* local memory is outside the L3, and has a fence of its own */
    bool has_data_l1;          /* a cache before the L3, which a fence must flush */

    /* Speed. */
    bool has_one_integer_pipe; /* where floats have two */
    bool has_bank_conflicts;   /* three sources are slower if the last two lie in one bank of registers */

    /* Dispatch and memory. */
    bool has_cross_thread_constants; /* else every thread gets its own copy of the arguments */
    bool has_svm;                    /* a private address space, in which buffers can be pinned */
    uint32_t max_scratch_size;       /* bytes a thread */

    uint32_t workarounds; /* device_workaround */
};

static inline bool device_needs(const struct device_part *part, enum device_workaround workaround)
{
    return part->workarounds & workaround;
}

/* The unfused configuration behind a PCI id. The kernel knows better, where it answers. */
struct device_model {
    const struct device_part *part;
    const char *tier; /* "GT2" */
    uint8_t slices;
    uint8_t subslices; /* in all */
    uint8_t eus;       /* in all */
    uint8_t threads_per_eu;
    uint8_t group_threads; /* the most threads of one work-group */
    uint16_t l3_kib;
};

/* Each returns NULL if there is no such part. */
const struct device_part *device_part_by_name(const char *name);
const struct device_part *device_part_by_code(uint16_t code);
const struct device_part *device_part_at(unsigned index);
const struct device_model *device_model_by_pci_id(uint16_t id);

/* The threads that a work-group can have on every model of the part. */
unsigned device_fewest_group_threads(const struct device_part *part);

#endif
