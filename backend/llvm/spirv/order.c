/* Puts the parts of each function in the order that SPIR-V demands (section 2.4): its variables first, and each block
 * after its dominators. Translators from LLVM keep LLVM's order, which has neither rule, and Intel's driver takes that.
 *
 * A block is written once one of its predecessors has been. Some path to it is then written whole, and its dominators
 * lie on every path. This runs before the validator, which judges all else. */
#include "llvm/spirv/spirv.h"

enum { SWITCH_FIRST_LITERAL = 3 };

struct block {
    const uint32_t *label, *last;
    bool is_queued;
};

struct function {
    ARRAY(struct block *) blocks, queue;
    struct map by_label;
};

static struct block *block_at(const struct function *function, const uint32_t *inst, uint32_t word)
{
    return word < spirv_length(inst) && inst[word] ? map_get(&function->by_label, spirv_key(inst[word])) : NULL;
}

static void enqueue(struct arena *arena, struct function *function, struct block *block)
{
    if (!block || block->is_queued)
        return;
    block->is_queued = true;
    ARRAY_PUSH(arena, function->queue, block);
}

/* A case is a literal of one or two words, and a label. */
static uint32_t case_length(const struct function *function, const uint32_t *inst)
{
    for (uint32_t at = SWITCH_FIRST_LITERAL; at < spirv_length(inst); at += 2)
        if (!block_at(function, inst, at + 1))
            return 3;
    return 2;
}

static void enqueue_successors(struct arena *arena, struct function *function, const uint32_t *end)
{
    if (spirv_opcode(end) == OP_BRANCH) {
        enqueue(arena, function, block_at(function, end, 1));
    } else if (spirv_opcode(end) == OP_BRANCH_CONDITIONAL) {
        enqueue(arena, function, block_at(function, end, 2));
        enqueue(arena, function, block_at(function, end, 3));
    } else if (spirv_opcode(end) == OP_SWITCH) {
        for (uint32_t at = 2, step = case_length(function, end); at < spirv_length(end); at += step)
            enqueue(arena, function, block_at(function, end, at));
    }
}

static void put_contents(struct spirv_writer *writer, const struct block *block, bool variables)
{
    for (const uint32_t *inst = block->label + spirv_length(block->label); inst <= block->last;
         inst += spirv_length(inst))
        if ((spirv_opcode(inst) == OP_VARIABLE) == variables)
            spirv_put(writer, inst);
}

/* Blocks that nothing reaches come last. */
static void put_blocks(struct spirv_writer *writer, struct function *function)
{
    for (uint32_t i = 0, unreached = 0; i < function->blocks.count; i++) {
        while (function->queue.count == i)
            enqueue(writer->arena, function, function->blocks.items[unreached++]);
        const struct block *block = function->queue.items[i];
        enqueue_successors(writer->arena, function, block->last);
        spirv_put(writer, block->label);
        for (uint32_t k = 0; !i && k < function->blocks.count; k++)
            put_contents(writer, function->blocks.items[k], true);
        put_contents(writer, block, false);
    }
    *function = (struct function){0};
}

struct bytes spirv_order_functions(struct arena *arena, struct bytes module)
{
    struct spirv_writer writer = spirv_begin(arena, module);
    struct function function = {0};
    spirv_for_each(inst, module) {
        uint32_t opcode = spirv_opcode(inst);
        if (opcode == OP_FUNCTION_END)
            put_blocks(&writer, &function);
        if (opcode == OP_LABEL && spirv_length(inst) > 1 && inst[1]) {
            struct block *block = ARENA_NEW(arena, struct block, 1);
            *block = (struct block){inst, inst, false};
            ARRAY_PUSH(arena, function.blocks, block);
            map_put(arena, &function.by_label, spirv_key(inst[1]), block);
        } else if (!function.blocks.count) {
            spirv_put(&writer, inst);
        } else if (opcode != OP_LINE && opcode != OP_NO_LINE) {
            ARRAY_LAST(function.blocks)->last = inst;
        }
    }
    put_blocks(&writer, &function);
    return spirv_end(&writer);
}
