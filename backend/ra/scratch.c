/* Gives spilled values their places in scratch. Places are shared as registers are, and a phi in scratch mostly shares
 * its sources' place, so that a value which only passes through a loop or a join is never touched. */
#include "ra/variables.h"

/* The spiller has left a slot free wherever it copies within scratch. */
static void copy_through_register(struct ir_inst *copy)
{
    struct ir_operand to = copy->defs[0], from = copy->srcs[0];
    struct ir_operand carrier = ir_new_value(copy->block->function, from.size, from.file - RA_SCRATCH);
    ra_insert_copy(copy, carrier, from);
    ra_insert_copy(copy, to, carrier);
    ir_remove(copy);
}

static uint32_t assign_file(struct ir_function *function, unsigned file)
{
    struct ra_variables variables = ra_find_variables(function, file);
    for (uint32_t i = 0; i < variables.all.count; i++) {
        struct ra_variable *variable = variables.all.items[i];
        if (variable->merged_into)
            continue;
        variables.now = ra_start(variable);
        unsigned slot = 0;
        while (ra_free_until(&variables, variable, slot) != RA_NEVER)
            slot++;
        if (slot > UINT16_MAX)
            ir_fail(function->kernel, "more than %u values are live at once", UINT16_MAX);
        ra_book(&variables, variable, (int)slot);
    }
    ra_apply_slots(&variables);
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (ra_is_copy(inst) && inst->defs[0].file == file && inst->defs[0].reg != inst->srcs[0].reg)
                copy_through_register(inst);
    return variables.bookings.count;
}

void ra_assign_scratch(struct ir_function *function, uint32_t counts[IR_FILE_COUNT])
{
    bool is_used[RA_FILE_COUNT] = {0};
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            ir_for_each_def(def, inst)
                is_used[def->file] = true;
    for (unsigned file = 0; file < IR_FILE_COUNT; file++)
        counts[file] = is_used[RA_SCRATCH + file] ? assign_file(function, RA_SCRATCH + file) : 0;
}
