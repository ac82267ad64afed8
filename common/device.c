/* PCI ids are those of Linux's i915_pciids.h. Unit counts are from volume 4, "Configurations", of each manual and from
 * Mesa's intel_device_info.c. */
#include "common/device.h"

#include <stddef.h>
#include <string.h>

/* In the order of their codes. */
enum { IVB, BYT, HSW, BDW, CHV, SKL, BXT, KBL, GLK, CFL, ICL, EHL, PART_COUNT };

#define PART(id, short_name, long_name, its_release, ...) \
    [id] = {.name = short_name, .codename = long_name, .code = id + 1, .release = its_release, __VA_ARGS__}

/* clang-format off */
#define UP_TO_GEN9 .has_fp64 = true, .has_later_byte_sources = true, .has_bank_conflicts = true
#define UP_TO_GEN75 UP_TO_GEN9, .address_bits = 32, .max_width = 16, .has_coarse_math = true, .has_one_integer_pipe = true
#define SINCE_GEN75 .has_long_jumps = true, .has_cross_thread_constants = true, .max_scratch_size = 2 << 20
#define SINCE_GEN8 SINCE_GEN75, .address_bits = 64, .max_width = 32, .has_fp16 = true, .has_float_denormals = true, \
    .has_free_regions = true, .has_bitwise_modifiers = true, .has_math_modifiers = true, .has_16_addresses = true, \
    .has_goto = true, .has_svm = true, .has_full_division = true
#define SINCE_GEN9 SINCE_GEN8, .has_split_send = true, .has_wide_a64 = true, .has_lod_zero = true, \
    .has_headerless_typed = true, .has_typed_reads = true, .has_half_denormals = true, .has_float_atomics = true, \
    .has_scalar_gather = true

#define GEN7 .generation = DEVICE_GEN7, UP_TO_GEN75, .max_scratch_size = 12 << 10
#define GEN75 .generation = DEVICE_GEN75, UP_TO_GEN75, SINCE_GEN75
#define GEN8 .generation = DEVICE_GEN8, UP_TO_GEN9, SINCE_GEN8, .has_int64 = true, .has_ordered_local = true
#define GEN9 .generation = DEVICE_GEN9, UP_TO_GEN9, SINCE_GEN9, .has_int64 = true, .has_ordered_local = true
#define GEN11 .generation = DEVICE_GEN11, SINCE_GEN9, .has_rotate = true, .has_align1_ternary = true, \
    .has_goto_on_true = true, .has_local_fence = true, .has_data_l1 = true, .has_one_integer_pipe = true

#define BIG_CORE .has_dword_multiply = true
#define ATOM .is_low_power = true, .has_aligned_64bit_regions = true

enum {
    GEN7_AND_75_NEED = WA_SWITCH_ON_NULL_COMPARE | WA_ROUND_BEFORE_NARROWING | WA_STATE_ENDS_WITH_BATCH |
                       WA_SAMPLER_IGNORES_FORMAT,
    GEN7_NEEDS = GEN7_AND_75_NEED | WA_SIMD8_TERNARY | WA_SIMD8_COMPARE | WA_SIMD4_DOUBLES | WA_FIRST_QUARTER_MACH |
                 WA_IMAGES_USE_RENDER_CACHE,
    GEN75_NEEDS = GEN7_AND_75_NEED | WA_SIMD8_BIT_INSERT | WA_SET_LOCAL_OFFSET | WA_RESTORE_L3_AFTER_BATCH |
                  WA_READ_BACK_FLUSH | WA_NO_TEXTURES_IN_L3,
    GEN8_NEEDS = WA_NOP_AFTER_POW | WA_READ_FLAGS_BEFORE_END | WA_CLEAR_COLOUR_STATE | WA_SAMPLER_IGNORES_FORMAT |
                 WA_NEEDS_URB_ENTRIES,
    GEN9_NEEDS = GEN8_NEEDS | WA_STALL_BEFORE_WRITE | WA_STALL_WITH_TEXTURE_INVALIDATE,
    GEN11_NEEDS = WA_REPLY_APART_FROM_PAYLOAD | WA_STALL_WITH_TEXTURE_INVALIDATE | WA_NEEDS_URB_ENTRIES,
};

static const struct device_part parts[PART_COUNT] = {
    PART(IVB, "ivb", "Ivy Bridge",   0, GEN7,                        .workarounds = GEN7_NEEDS),
    PART(BYT, "byt", "Bay Trail",    1, GEN7,  .is_low_power = true, .workarounds = GEN7_NEEDS),
    PART(HSW, "hsw", "Haswell",      5, GEN75,                       .workarounds = GEN75_NEEDS),
    PART(BDW, "bdw", "Broadwell",    0, GEN8,  BIG_CORE,             .workarounds = GEN8_NEEDS | WA_SPREAD_TERNARY_HALVES),
    PART(CHV, "chv", "Cherryview",   1, GEN8,  ATOM,                 .workarounds = GEN8_NEEDS | WA_TRUNCATE_MODE_FOR_INTEGERS,
         .has_half_denormals = true),
    PART(SKL, "skl", "Skylake",      0, GEN9,  BIG_CORE,             .workarounds = GEN9_NEEDS | WA_RESET_NOTIFICATION),
    PART(BXT, "bxt", "Broxton",      3, GEN9,  ATOM,                 .workarounds = GEN9_NEEDS | WA_RESET_NOTIFICATION),
    PART(KBL, "kbl", "Kaby Lake",    1, GEN9,  BIG_CORE,             .workarounds = GEN9_NEEDS | WA_RESET_NOTIFICATION),
    PART(GLK, "glk", "Gemini Lake",  4, GEN9,  ATOM,                 .workarounds = GEN9_NEEDS | WA_SELECT_BARRIER_MODE),
    PART(CFL, "cfl", "Coffee Lake",  2, GEN9,  BIG_CORE,             .workarounds = GEN9_NEEDS),
    PART(ICL, "icl", "Ice Lake",     0, GEN11,                       .workarounds = GEN11_NEEDS),
    PART(EHL, "ehl", "Elkhart Lake", 2, GEN11, .is_low_power = true, .workarounds = GEN11_NEEDS),
};
/* clang-format on */

enum { MAX_MODEL_IDS = 21 };

static const struct {
    struct device_model model;
    uint16_t ids[MAX_MODEL_IDS];
} models[] = {
    /* Part, tier, slices, subslices, EUs, threads an EU, threads a group, L3 in KiB. */
    {{&parts[IVB], "GT1", 1, 1, 6, 6, 36, 256}, {0x0152, 0x0156, 0x015a}},
    {{&parts[IVB], "GT2", 1, 2, 16, 8, 64, 512}, {0x0162, 0x0166, 0x016a}},
    {{&parts[BYT], "GT1", 1, 1, 4, 8, 32, 192}, {0x0f30, 0x0f31, 0x0f32, 0x0f33}},
    {{&parts[HSW], "GT1", 1, 1, 10, 7, 64, 256},
     {0x0402, 0x0406, 0x040a, 0x040b, 0x040e, 0x0a02, 0x0a06, 0x0a0a, 0x0a0b, 0x0a0e,
      0x0c02, 0x0c06, 0x0c0a, 0x0c0b, 0x0c0e, 0x0d02, 0x0d06, 0x0d0a, 0x0d0b, 0x0d0e}},
    {{&parts[HSW], "GT2", 1, 2, 20, 7, 64, 512},
     {0x0412, 0x0416, 0x041a, 0x041b, 0x041e, 0x0a12, 0x0a16, 0x0a1a, 0x0a1b, 0x0a1e,
      0x0c12, 0x0c16, 0x0c1a, 0x0c1b, 0x0c1e, 0x0d12, 0x0d16, 0x0d1a, 0x0d1b, 0x0d1e}},
    {{&parts[HSW], "GT3", 2, 4, 40, 7, 64, 1024},
     {0x0422, 0x0426, 0x042a, 0x042b, 0x042e, 0x0a22, 0x0a26, 0x0a2a, 0x0a2b, 0x0a2e,
      0x0c22, 0x0c26, 0x0c2a, 0x0c2b, 0x0c2e, 0x0d22, 0x0d26, 0x0d2a, 0x0d2b, 0x0d2e}},
    {{&parts[BDW], "GT1", 1, 2, 12, 7, 42, 384}, {0x1602, 0x1606, 0x160a, 0x160b, 0x160d, 0x160e}},
    {{&parts[BDW], "GT2", 1, 3, 24, 7, 56, 768}, {0x1612, 0x1616, 0x161a, 0x161b, 0x161d, 0x161e}},
    {{&parts[BDW], "GT3", 2, 6, 48, 7, 56, 1536},
     {0x1622, 0x1626, 0x162a, 0x162b, 0x162d, 0x162e, 0x1632, 0x1636, 0x163a, 0x163b, 0x163d, 0x163e}},
    {{&parts[CHV], "GT1", 1, 2, 16, 7, 42, 384}, {0x22b0, 0x22b1, 0x22b2, 0x22b3}},
    {{&parts[SKL], "GT1", 1, 2, 12, 7, 42, 384}, {0x1902, 0x1906, 0x190a, 0x190b, 0x190e}},
    {{&parts[SKL], "GT1.5", 1, 3, 18, 7, 42, 768}, {0x1913, 0x1915, 0x1917}},
    {{&parts[SKL], "GT2", 1, 3, 24, 7, 56, 768}, {0x1912, 0x1916, 0x191a, 0x191b, 0x191d, 0x191e, 0x1921}},
    {{&parts[SKL], "GT3", 2, 6, 48, 7, 56, 1536}, {0x1923, 0x1926, 0x1927, 0x192a, 0x192b, 0x192d}},
    {{&parts[SKL], "GT4", 3, 9, 72, 7, 56, 2304}, {0x1932, 0x193a, 0x193b, 0x193d}},
    {{&parts[BXT], "2x6", 1, 2, 12, 6, 36, 384}, {0x1a85, 0x5a85}},
    {{&parts[BXT], "3x6", 1, 3, 18, 6, 36, 384}, {0x0a84, 0x1a84, 0x5a84}},
    {{&parts[KBL], "GT1", 1, 2, 12, 7, 42, 384}, {0x5902, 0x5906, 0x5908, 0x590a, 0x590b, 0x590e}},
    {{&parts[KBL], "GT1.5", 1, 3, 18, 7, 42, 768}, {0x5913, 0x5915}},
    {{&parts[KBL], "GT2", 1, 3, 24, 7, 56, 768},
     {0x5912, 0x5916, 0x5917, 0x591a, 0x591b, 0x591c, 0x591d, 0x591e, 0x5921, 0x87c0}},
    {{&parts[KBL], "GT3", 2, 6, 48, 7, 56, 1536}, {0x5923, 0x5926, 0x5927}},
    {{&parts[KBL], "GT4", 3, 9, 72, 7, 56, 2304}, {0x593b}},
    {{&parts[GLK], "2x6", 1, 2, 12, 6, 36, 384}, {0x3185}},
    {{&parts[GLK], "3x6", 1, 3, 18, 6, 36, 384}, {0x3184}},
    {{&parts[CFL], "GT1", 1, 2, 12, 7, 42, 384},
     {0x3e90, 0x3e93, 0x3e99, 0x3e9c, 0x3ea1, 0x3ea4, 0x9b21, 0x9ba2, 0x9ba4, 0x9ba5, 0x9ba8, 0x9baa, 0x9bac}},
    {{&parts[CFL], "GT2", 1, 3, 24, 7, 56, 768},
     {0x3e91, 0x3e92, 0x3e94, 0x3e96, 0x3e98, 0x3e9a, 0x3e9b, 0x3ea0, 0x3ea3, 0x3ea9, 0x87ca,
      0x9b41, 0x9bc2, 0x9bc4, 0x9bc5, 0x9bc6, 0x9bc8, 0x9bca, 0x9bcc, 0x9be6, 0x9bf6}},
    {{&parts[CFL], "GT3", 2, 6, 48, 7, 56, 1536}, {0x3ea2, 0x3ea5, 0x3ea6, 0x3ea7, 0x3ea8}},
    {{&parts[ICL], "GT0.5", 1, 1, 8, 7, 56, 2304}, {0x8a70, 0x8a71}},
    {{&parts[ICL], "GT1", 1, 4, 32, 7, 56, 2304}, {0x8a56, 0x8a58, 0x8a5b, 0x8a5d}},
    {{&parts[ICL], "GT1.5", 1, 6, 48, 7, 56, 2304}, {0x8a54, 0x8a57, 0x8a59, 0x8a5a, 0x8a5c}},
    {{&parts[ICL], "GT2", 1, 8, 64, 7, 56, 3072}, {0x8a50, 0x8a51, 0x8a52, 0x8a53}},
    {{&parts[EHL], "2x4", 1, 2, 8, 7, 28, 1280}, {0x4541}},
    {{&parts[EHL], "2x8", 1, 2, 16, 7, 56, 1280}, {0x4555, 0x4e55}},
    {{&parts[EHL], "4x4", 1, 4, 16, 7, 28, 1280}, {0x4551, 0x4e51}},
    {{&parts[EHL], "4x5", 1, 4, 20, 7, 35, 1280}, {0x4557, 0x4e57}},
    {{&parts[EHL], "4x6", 1, 4, 24, 7, 42, 1280}, {0x4e61}},
    {{&parts[EHL], "4x8", 1, 4, 32, 7, 56, 1280}, {0x4570, 0x4571, 0x4e71}},
};

const struct device_part *device_part_at(unsigned index)
{
    return index < PART_COUNT ? &parts[index] : NULL;
}

const struct device_part *device_part_by_code(uint16_t code)
{
    return device_part_at(code - 1u);
}

const struct device_part *device_part_by_name(const char *name)
{
    for (unsigned i = 0; i < PART_COUNT; i++)
        if (!strcmp(parts[i].name, name))
            return &parts[i];
    return NULL;
}

const struct device_model *device_model_by_pci_id(uint16_t id)
{
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        for (unsigned j = 0; j < MAX_MODEL_IDS && models[i].ids[j]; j++)
            if (models[i].ids[j] == id)
                return &models[i].model;
    return NULL;
}

unsigned device_fewest_group_threads(const struct device_part *part)
{
    unsigned fewest = UINT8_MAX;
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        if (models[i].model.part == part && models[i].model.group_threads < fewest)
            fewest = models[i].model.group_threads;
    return fewest;
}
