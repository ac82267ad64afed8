/* An entry point must list the variables that it uses: the inputs, and from SPIR-V 1.4 all outside functions. DPC++
 * leaves some out. A list may name more than is used, so each is replaced by one of them all. This runs before the
 * validator. */
#include "llvm/spirv/spirv.h"

enum { HEADER_VERSION = 1, VERSION_1_4 = 0x10400, STORAGE_INPUT = 1, ENTRY_POINT_NAME = 3, VARIABLE_STORAGE = 3 };

/* The words up to the end of its name. */
static uint32_t length_without_list(const uint32_t *entry_point)
{
    uint32_t length = ENTRY_POINT_NAME;
    while (length < spirv_length(entry_point) && entry_point[length] >> 24)
        length++;
    return length + 1;
}

struct bytes spirv_complete_interfaces(struct arena *arena, struct bytes module)
{
    bool lists_all = ((const uint32_t *)module.data)[HEADER_VERSION] >= VERSION_1_4;
    ARRAY(uint32_t) variables = {0};
    spirv_for_each(inst, module)
        if (spirv_opcode(inst) == OP_VARIABLE && spirv_length(inst) > VARIABLE_STORAGE &&
            (lists_all ? inst[VARIABLE_STORAGE] != STORAGE_FUNCTION : inst[VARIABLE_STORAGE] == STORAGE_INPUT))
            ARRAY_PUSH(arena, variables, inst[2]);

    struct spirv_writer writer = spirv_begin(arena, module);
    spirv_for_each(inst, module) {
        uint32_t kept = spirv_opcode(inst) == OP_ENTRY_POINT ? length_without_list(inst) : UINT16_MAX + 1;
        if (kept > spirv_length(inst) || kept + variables.count > UINT16_MAX) {
            spirv_put(&writer, inst);
            continue;
        }
        ARRAY_PUSH(arena, writer.words, (kept + variables.count) << 16 | OP_ENTRY_POINT);
        for (uint32_t i = 1; i < kept; i++)
            ARRAY_PUSH(arena, writer.words, inst[i]);
        for (uint32_t i = 0; i < variables.count; i++)
            ARRAY_PUSH(arena, writer.words, variables.items[i]);
    }
    return spirv_end(&writer);
}
