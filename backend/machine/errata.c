/* The errata that are mended by an option on a finished instruction, or by another instruction beside it. Those that
 * limit an instruction's lanes are in isa/split.c, and common/device.h has the source of each.
 *
 * Nothing that is added here writes a register or a flag, so the code computes what it did before. On Skylake:
 *
 *     math.pow (16) r10 ...            math.pow (16) r10 ...
 *                                      nop
 *     add (16) (eq)f0.0 r12 ...   ->   add (16) (eq)f0.0 r12 ...
 *                                      mov (1) null f0.0
 *     send r127 {EOT}                  send r127 {EOT}
 */
#include "machine/machine.h"

enum { FLAG_LANES = 16, FLAG_COUNT = 4, FLAGS_PER_REGISTER = 2, BOTH_FLAGS = 3 };

static void switch_on_null_compares(struct machine_code *code)
{
    machine_for_each(inst, code)
    {
        if (inst->isa.opcode != ISA_CMP || !isa_is_null(inst->isa.dst))
            continue;
        inst->isa.switches_thread = true;
        /* With a float type the flag is freed early even so (Mesa's brw_fs_generator.cpp). */
        if (device_needs(code->part, WA_SIMD8_COMPARE) && inst->isa.dst.type == ISA_F)
            inst->isa.dst.type = ISA_D;
    }
}

/* Only running on from a pow or fdiv is a hazard, as a branch is an instruction between the two. */
static void pad_after_pows(struct machine_code *code)
{
    bool follows_pow = false;
    machine_for_each(inst, code)
    {
        const struct isa_inst *isa = &inst->isa;
        if (machine_is_label(inst))
            continue;
        if (follows_pow && isa->lanes * isa->dst.stride * isa_size(isa->dst) > ISA_REGISTER_SIZE)
            machine_insert(code, inst, &(struct isa_inst){.opcode = ISA_NOP, .lanes = 1});
        follows_pow = isa->opcode == ISA_MATH && (isa->function == ISA_MATH_POW || isa->function == ISA_MATH_FDIV);
    }
}

/* A bit for each of f0.0 to f1.1 that the instruction's predicate or condition names. */
static unsigned flags_named(const struct isa_inst *isa)
{
    return (isa->lanes > FLAG_LANES ? BOTH_FLAGS : 1) << (isa->flag + isa->first_lane / FLAG_LANES);
}

/* A write counts as read only if that happens before the next label or branch, which spares us the flow graph. */
static unsigned find_unread_flags(const struct machine_code *code)
{
    unsigned unread = 0, left_unread = 0;
    machine_for_each(inst, code)
    {
        const struct isa_inst *isa = &inst->isa;
        if (isa->predicate)
            unread &= ~flags_named(isa);
        if (isa->condition && isa->opcode != ISA_SEL)
            unread |= flags_named(isa);
        if (machine_is_label(inst) || isa_opcode_has(isa->opcode, ISA_BRANCHES))
            left_unread |= unread;
    }
    return unread | left_unread;
}

static void read_flags_before_end(struct machine_code *code)
{
    unsigned unread = find_unread_flags(code);
    machine_for_each(inst, code)
    {
        for (unsigned flag = 0; inst->isa.ends_thread && flag < FLAG_COUNT; flag += FLAGS_PER_REGISTER) {
            struct isa_inst read = {.opcode = ISA_MOV, .lanes = 1, .no_mask = true, .src = {isa_flag(flag, ISA_UD)}};
            read.src[0].width = 1;
            if (unread & BOTH_FLAGS << flag)
                machine_insert(code, inst, &read);
        }
    }
}

void machine_apply_errata(struct machine_code *code)
{
    if (device_needs(code->part, WA_SWITCH_ON_NULL_COMPARE))
        switch_on_null_compares(code);
    if (device_needs(code->part, WA_NOP_AFTER_POW))
        pad_after_pows(code);
    if (device_needs(code->part, WA_READ_FLAGS_BEFORE_END))
        read_flags_before_end(code);
}
