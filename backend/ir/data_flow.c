/* Lets the pipeline check a reordering of allocated code, where SSA no longer tells which definition a source means.
 *
 * A block computes the same as before if each instruction finds in its registers, its flag and its place in scratch
 * what the same instruction wrote, and the block leaves the same behind. The digest is a sum over those facts, and so
 * does not depend on the order in which they are met. Which messages may pass each other is not judged. */
#include "ir/analysis.h"
#include "ir/liveness.h"

enum { SCRATCH_UNIT = 32 }; /* bytes; every place in scratch starts at a multiple */

struct flow {
    const struct ir_inst **registers[IR_FILE_COUNT], **scratch, *flags[IR_MAX_FLAGS], *call;
    uint64_t digest;
};

/* SplitMix64's finaliser (Steele, Lea and Flood, 2014). */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* What earlier blocks wrote counts as no writer. */
static void note(struct flow *f, const struct ir_block *block, const void *reader, const struct ir_inst *writer)
{
    f->digest += mix(mix((uintptr_t)reader) + (writer && writer->block == block ? (uintptr_t)writer : 0));
}

static void execute(struct flow *f, const struct ir_inst *inst)
{
    ir_for_each_src(src, inst)
        for (unsigned unit = 0; ir_is_value(*src) && unit < ir_units(*src); unit++)
            note(f, inst->block, &src->kind + unit, f->registers[src->file][src->reg + unit]);
    if (inst->predicate)
        note(f, inst->block, &inst->flag, f->flags[inst->flag]);
    if (inst->op == IR_FILL)
        note(f, inst->block, &inst->index, f->scratch[inst->index / SCRATCH_UNIT]);
    note(f, inst->block, inst, f->call);

    ir_for_each_def(def, inst)
        for (unsigned unit = 0; unit < ir_units(*def); unit++) {
            if (inst->predicate && inst->op != IR_SELECT) /* the other lanes keep what they had */
                note(f, inst->block, &def->kind + unit, f->registers[def->file][def->reg + unit]);
            f->registers[def->file][def->reg + unit] = inst;
        }
    if (inst->writes_flag)
        f->flags[inst->flag] = inst;
    if (inst->op == IR_SPILL)
        f->scratch[inst->index / SCRATCH_UNIT] = inst;
    if (inst->op == IR_CALL)
        f->call = inst;
}

static void note_survivors(struct flow *f, const struct ir_inst *inst)
{
    ir_for_each_def(def, inst)
        note(f, inst->block, def, f->registers[def->file][def->reg]);
    if (inst->op == IR_SPILL)
        note(f, inst->block, &inst->index, f->scratch[inst->index / SCRATCH_UNIT]);
}

uint64_t ir_digest_data_flow(const struct ir_kernel *kernel)
{
    struct arena *arena = arena_temporary(kernel->arena);
    struct flow f = {0};
    uint32_t scratch_end = 0;
    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function)
            ir_for_each_inst(inst, block)
                if ((inst->op == IR_SPILL || inst->op == IR_FILL) && inst->index > scratch_end)
                    scratch_end = inst->index;
    f.scratch = ARENA_NEW(arena, const struct ir_inst *, scratch_end / SCRATCH_UNIT + 1);
    for (unsigned file = 0; file < IR_FILE_COUNT; file++)
        f.registers[file] = ARENA_NEW(arena, const struct ir_inst *, kernel->partition.capacity[file] + 1);

    ir_for_each_function(function, kernel)
        ir_for_each_block(block, function) {
            ir_for_each_inst(inst, block)
                execute(&f, inst);
            ir_for_each_inst(inst, block)
                note_survivors(&f, inst);
        }
    return f.digest;
}
