/* Keeps in a register what a loop keeps at one address, as when a sum is built up in its place in the output:
 *
 *     loop:                                   %5 = load %0
 *         %1 = load %0                    loop:
 *         %2 = fadd %1, %3        ->          %1 = phi %5, %2
 *         store %0, %2                        %2 = fadd %1, %3
 *                                         after it:
 *                                             store %0, %2
 *
 * The loop must end only at its latch and make these accesses in every trip, so none is added. Nothing else in it may
 * touch the same bytes or let other work-items see them. LLVM has done this wherever it could tell as much; what is
 * left needs the knowledge that buffers are distinct. */
#include "ir/analysis.h"
#include "ir/builder.h"
#include "opt/opt.h"

enum { MAX_ACCESSES = 96, MAX_PROMOTED_DWORDS = 16 };

struct promoter {
    struct ir_kernel *kernel;
    struct ir_inst **definitions;
    const struct ir_loop *loop;
    struct ir_inst *accesses[MAX_ACCESSES]; /* in the loop's order; NULL once gone */
    unsigned count;
};

#define for_each_access(at, p)                                                       \
    for (struct ir_inst **at = (p)->accesses; at < (p)->accesses + (p)->count; at++) \
        if (*at)

static bool list_accesses(struct promoter *p)
{
    p->count = 0;
    for (struct ir_block *block = p->loop->header; block && ir_loop_contains(p->loop, block);
         block = ir_next_block(block)) {
        if (block != p->loop->latch && ir_leaves_loop(block, p->loop))
            return false;
        ir_for_each_inst(inst, block) {
            bool is_plain = (inst->op == IR_LOAD || inst->op == IR_STORE) && !inst->memory.is_volatile;
            if (!ir_touches_memory(inst) || (is_plain && inst->memory.is_invariant))
                continue;
            if (!is_plain || p->count == MAX_ACCESSES)
                return false;
            p->accesses[p->count++] = inst;
        }
    }
    return p->loop->latch->successors[1];
}

static unsigned dwords_of(const struct ir_inst *access)
{
    return access->def_count + access->src_count - 1u;
}

/* Splits an address into a base and a constant. */
static struct ir_operand base_of(const struct promoter *p, const struct ir_inst *access, uint32_t *offset)
{
    struct ir_operand address = access->srcs[0];
    const struct ir_inst *sum = ir_is_value(address) ? p->definitions[address.value] : NULL;
    bool has_offset = sum && sum->op == IR_IADD && ir_is_immediate(sum->srcs[1]);
    *offset = has_offset ? (uint32_t)sum->srcs[1].bits : 0;
    return has_offset ? sum->srcs[0] : address;
}

static bool are_apart(const struct promoter *p, const struct ir_inst *a, const struct ir_inst *b)
{
    if (!ir_may_overlap(p->kernel, &a->memory, &b->memory))
        return true;
    uint32_t a_start, b_start;
    return a->memory.space == b->memory.space && a->memory.surface == b->memory.surface &&
           ir_same_operand(base_of(p, a, &a_start), base_of(p, b, &b_start)) && b_start - a_start >= 4 * dwords_of(a) &&
           a_start - b_start >= 4 * dwords_of(b);
}

static bool is_twin(const struct promoter *p, const struct ir_inst *access, const struct ir_inst *store)
{
    return access->memory.space == IR_SURFACE && access->memory.surface == store->memory.surface &&
           access->memory.bytes == 4 && ir_same_operand(access->srcs[0], store->srcs[0]) &&
           dwords_of(access) == dwords_of(store) && access->block->loop == p->loop &&
           ir_dominates(access->block, p->loop->latch);
}

static bool can_promote(struct promoter *p, const struct ir_inst *store)
{
    struct ir_operand address = store->srcs[0];
    if (store->op != IR_STORE || !ir_is_value(address) ||
        ir_loop_contains(p->loop, p->definitions[address.value]->block))
        return false;
    for_each_access(at, p) if (!is_twin(p, *at, store) && !are_apart(p, *at, store)) return false;
    return true;
}

/* What the address holds as a trip starts. */
static void carry(const struct promoter *p, const struct ir_inst *load, const struct ir_inst *last_store,
                  struct ir_operand *data)
{
    struct ir_builder before = ir_before(p->loop->preheader->last);
    struct ir_inst *first = ir_emit(&before, IR_LOAD, IR_32, load->def_count, load->srcs, 1);
    first->memory = load->memory;
    struct ir_builder head = {.block = p->loop->header, .before = p->loop->header->first};
    unsigned back_edge = ir_predecessor_index(p->loop->header, p->loop->latch);
    for (unsigned i = 0; i < load->def_count; i++) {
        struct ir_operand srcs[2];
        srcs[!back_edge] = first->defs[i];
        srcs[back_edge] = last_store->srcs[1 + i];
        data[i] = ir_emit(&head, IR_PHI, IR_32, 1, srcs, 2)->defs[0];
    }
}

static void promote(struct promoter *p, struct ir_inst *last_store)
{
    struct ir_operand carried[4];
    const struct ir_operand *data = NULL;
    for_each_access(at, p)
    {
        struct ir_inst *access = *at;
        if (!is_twin(p, access, last_store))
            continue;
        if (access->op == IR_STORE) {
            data = access->srcs + 1;
        } else if (!data) {
            carry(p, access, last_store, carried);
            data = carried;
        }
        struct ir_builder b = ir_before(access);
        for (unsigned i = 0; i < access->def_count; i++) {
            struct ir_inst *move = ir_emit(&b, IR_MOV, IR_32, 1, &data[i], 1);
            move->defs[0] = access->defs[i];
            p->definitions[access->defs[i].value] = move;
        }
        ir_remove(access);
        *at = NULL;
    }
}

/* Returns whether it changed the graph. */
static bool promote_in_loop(struct promoter *p)
{
    struct ir_block *latch = p->loop->latch, *exit = NULL;
    unsigned dwords = 0;
    for (unsigned i = list_accesses(p) ? p->count : 0; i-- && dwords < MAX_PROMOTED_DWORDS;) {
        struct ir_inst *store = p->accesses[i];
        if (!store || !can_promote(p, store))
            continue;
        promote(p, store);
        if (!exit)
            exit = ir_split_edge(latch, latch->successors[latch->successors[0] == p->loop->header]);
        ir_insert(exit, exit->first, store);
        dwords += dwords_of(store);
    }
    return exit;
}

/* Ordering the blocks finds the loops anew, so each change starts over. An outer loop may then take the same store. */
void opt_promote_memory(struct ir_function *function)
{
    enum { MAX_ROUNDS = 16 };
    struct promoter p = {.kernel = function->kernel};
    for (unsigned i = 0, rounds = 0; i < function->loops.count && rounds < MAX_ROUNDS; i++) {
        if (!i)
            p.definitions = ir_find_definitions(function);
        p.loop = function->loops.items[i];
        if (promote_in_loop(&p)) {
            ir_order_blocks(function);
            rounds++;
            i = -1u;
        }
    }
}
