/* Merges loads, and stores, of neighbouring bytes within a block. A message costs about the same for one dword a lane
 * as for four. A merged load stands where the first one did, and a merged store where the last one did. A load of what
 * the block has just stored needs no message at all.
 *
 *     %1 = load %a          %2 = load %a + 4        ->      %1, %2 = load %a
 *     store %a, %x          %3 = load %a            ->      store %a, %x;  %3 = mov %x
 *
 * An access moves only past those that cannot touch its bytes, or where neither writes; never past a barrier or a
 * fence. Without one of those, no other work-item may count on the order. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"
#include "opt/steps.h"

#include <string.h>

/* The window counts accesses and bounds the time; the distance counts instructions and bounds the registers. */
enum { WINDOW = 96, MAX_DISTANCE = 400, MAX_LANE_BYTES = 16, MAX_UNIFORM_BYTES = 64, MAX_ELEMENT_BYTES = 4 };

/* Unaligned dwords are merged if there are so many bytes of them, and if each message would take so many clocks. */
enum { SHORTEST_UNALIGNED_RUN = 12, SCATTERED_CLOCKS = 8 };

enum { FARTHEST_LIFT = 100, MOST_LIFTED_DWORDS = 6 };

struct access {
    struct ir_inst *inst; /* NULL once merged away */
    struct ir_operand base;
    int64_t start, end; /* in bytes from the base */
    uint32_t position;
    bool is_uniform;
    bool has_aligned_base; /* a multiple of 4 */
    bool starts_run;       /* of unaligned dwords */
};

struct merger {
    struct ir_kernel *kernel;
    const float *steps; /* once they are needed */
    ARRAY(struct access) accesses;
};

static bool have_same_base(const struct access *a, const struct access *b)
{
    return a->inst->memory.space == b->inst->memory.space && a->inst->memory.surface == b->inst->memory.surface &&
           ir_same_operand(a->base, b->base);
}

static bool must_keep_order(const struct merger *m, const struct access *moved, const struct access *other)
{
    const struct ir_inst *a = moved->inst, *b = other->inst;
    if (!b || a->memory.is_invariant || !((ir_properties(a) | ir_properties(b)) & IR_WRITES))
        return false;
    if (!ir_memory_of(b) || b->memory.is_volatile)
        return true;
    if (b->memory.is_invariant || (a->memory.space == IR_LOCAL) != (b->memory.space == IR_LOCAL))
        return false;
    if (b->op == IR_ATOMIC)
        return true;
    if (have_same_base(moved, other))
        return moved->start < other->end && other->start < moved->end;
    return ir_may_overlap(m->kernel, &a->memory, &b->memory);
}

static bool is_dwords(const struct access *a)
{
    return a->inst->memory.bytes == 4 && (a->inst->memory.alignment >= 4 || (a->has_aligned_base && a->start % 4 == 0));
}

/* A speculative load might take a neighbour outside the surface with it. */
static bool can_merge(const struct access *a)
{
    const struct ir_inst *inst = a->inst;
    return inst && (inst->op == IR_LOAD || inst->op == IR_STORE) && !inst->memory.is_volatile &&
           !inst->memory.is_speculative && a->base.size == IR_32;
}

static bool can_reach(const struct merger *m, const struct access *moved, const struct access *anchor)
{
    int direction = anchor < moved ? -1 : 1;
    for (const struct access *other = moved + direction; other != anchor; other += direction)
        if (must_keep_order(m, moved, other))
            return false;
    return true;
}

struct group {
    struct access *members[WINDOW + 1];
    unsigned count;
    int64_t start, end;
};

static bool extends(const struct group *g, const struct access *a)
{
    const struct access *anchor = g->members[0];
    int64_t size = (a->end > g->end ? a->end : g->end) - (a->start < g->start ? a->start : g->start);
    if (a->inst->op == IR_STORE)
        return (a->start == g->end || a->end == g->start) &&
               size <= (is_dwords(anchor) ? MAX_LANE_BYTES : MAX_ELEMENT_BYTES);
    if (anchor->starts_run)
        return a->inst->memory.bytes == 4 && (a->start == g->end || a->end == g->start) &&
               size <= OPT_LONGEST_UNALIGNED_RUN;
    if (!is_dwords(anchor))
        return a->start <= g->end && a->end >= g->start && size <= MAX_ELEMENT_BYTES;
    if (anchor->is_uniform)
        return size <= MAX_UNIFORM_BYTES;
    return a->start <= g->end && a->end >= g->start && size <= MAX_LANE_BYTES;
}

static void join(struct group *g, struct access *a)
{
    g->start = g->count && g->start < a->start ? g->start : a->start;
    g->end = g->count && g->end > a->end ? g->end : a->end;
    g->members[g->count++] = a;
}

/* There is no element of three bytes, and a fourth might lie outside the buffer. But a load may take more of a dword
 * that it touches, or a byte on the way to another access. Returns 1 for the byte after, -1 for that before, or 0. */
static int find_fourth_byte(const struct merger *m, const struct group *g)
{
    const struct access *anchor = g->members[0];
    if (anchor->inst->op != IR_LOAD)
        return 0;
    if (anchor->has_aligned_base)
        return g->start % 4 ? -1 : 1;
    int64_t at = anchor - m->accesses.items;
    for (int64_t i = at > WINDOW ? at - WINDOW : 0; i < m->accesses.count && i < at + WINDOW; i++) {
        const struct access *other = &m->accesses.items[i];
        if (can_merge(other) && have_same_base(other, anchor) && (other->end > g->end || other->start < g->start))
            return other->end > g->end ? 1 : -1;
    }
    return 0;
}

static void find_group(const struct merger *m, struct access *anchor, struct group *g)
{
    struct access *candidates[WINDOW], *first = m->accesses.items;
    unsigned count = 0;
    int direction = anchor->inst->op == IR_LOAD ? 1 : -1;
    for (int64_t i = 1, at = anchor - first + direction; i <= WINDOW && at >= 0 && at < m->accesses.count;
         i++, at += direction) {
        struct access *a = &first[at];
        if ((a->position - anchor->position) * direction > MAX_DISTANCE)
            break;
        if (can_merge(a) && a->inst->op == anchor->inst->op && have_same_base(a, anchor) &&
            is_dwords(a) == is_dwords(anchor) && a->start - anchor->start < MAX_UNIFORM_BYTES &&
            anchor->start - a->start < MAX_UNIFORM_BYTES && can_reach(m, a, anchor))
            candidates[count++] = a;
    }

    g->count = 0;
    join(g, anchor);
    for (unsigned i = 0; i < count; i++)
        if (candidates[i] && extends(g, candidates[i])) {
            join(g, candidates[i]);
            candidates[i] = NULL;
            i = -1u;
        }

    while (g->end - g->start == 3 && !find_fourth_byte(m, g)) {
        unsigned kept = g->count - 1;
        g->count = 0;
        for (unsigned i = 0; i < kept; i++)
            join(g, g->members[i]);
    }
    if (g->end - g->start == 3) {
        g->start -= find_fourth_byte(m, g) < 0;
        g->end = g->start + 4;
    }
}

static struct ir_memory merged_memory(const struct group *g)
{
    struct ir_memory memory = g->members[0]->inst->memory;
    memory.alignment = is_dwords(g->members[0]) ? 4 : 1;
    memory.bytes = g->end - g->start > 2 ? 4 : g->end - g->start;
    for (unsigned i = 0; i < g->count; i++) {
        const struct ir_memory *member = &g->members[i]->inst->memory;
        memory.is_invariant &= member->is_invariant;
        if (g->members[i]->start == g->start && member->alignment > memory.alignment)
            memory.alignment = member->alignment;
    }
    return memory;
}

static struct ir_operand low_bytes(struct ir_builder *b, struct ir_operand x, unsigned count)
{
    return ir_binary_imm(b, IR_AND, x, UINT32_MAX >> (32 - 8 * count));
}

static void gather_data(struct ir_builder *b, const struct group *g, struct ir_operand *data)
{
    for (unsigned i = 0; i < g->count; i++) {
        const struct ir_inst *store = g->members[i]->inst;
        unsigned offset = g->members[i]->start - g->start;
        if (store->memory.bytes == 4) {
            memcpy(data + offset / 4, store->srcs + 1, (store->src_count - 1) * sizeof *data);
            continue;
        }
        bool is_last = g->members[i]->end == g->end;
        struct ir_operand piece = is_last ? store->srcs[1] : low_bytes(b, store->srcs[1], store->memory.bytes);
        piece = ir_binary_imm(b, IR_SHL, piece, offset * 8);
        *data = i ? ir_binary(b, IR_OR, *data, piece) : piece;
    }
}

static void merge_group(const struct group *g)
{
    struct access *anchor = g->members[0];
    struct ir_builder b = ir_before(anchor->inst);
    bool is_store = anchor->inst->op == IR_STORE;
    unsigned dwords = (g->end - g->start + 3) / 4;
    struct ir_operand srcs[1 + MAX_LANE_BYTES / 4] = {ir_binary_imm(&b, IR_IADD, anchor->base, (uint64_t)g->start)};
    if (is_store)
        gather_data(&b, g, srcs + 1);
    struct ir_inst *merged = ir_emit(&b, anchor->inst->op, IR_32, is_store ? 0 : dwords, srcs, 1 + is_store * dwords);
    merged->memory = merged_memory(g);

    for (unsigned i = 0; i < g->count; i++) {
        struct ir_inst *inst = g->members[i]->inst;
        unsigned offset = g->members[i]->start - g->start;
        for (unsigned j = 0; j < inst->def_count; j++) {
            struct ir_operand x = merged->defs[offset / 4 + j];
            if (inst->memory.bytes < 4)
                x = low_bytes(&b, ir_binary_imm(&b, IR_LSHR, x, offset * 8), inst->memory.bytes);
            ir_emit(&b, IR_MOV, IR_32, 1, &x, 1)->defs[0] = inst->defs[j];
        }
    }
    for (unsigned i = 0; i < g->count; i++) {
        ir_remove(g->members[i]->inst);
        g->members[i]->inst = NULL;
    }
    anchor->inst = merged;
    anchor->start = g->start;
    anchor->end = g->end;
}

static void merge_at(const struct merger *m, struct access *anchor, enum ir_op op)
{
    struct group g;
    if (!can_merge(anchor) || anchor->inst->op != op)
        return;
    find_group(m, anchor, &g);
    if (g.count > 1)
        merge_group(&g);
}

static void merge_unaligned_runs(struct merger *m, const struct ir_function *function)
{
    for (struct access *a = m->accesses.items; a < m->accesses.items + m->accesses.count; a++) {
        if (!can_merge(a) || a->inst->op != IR_LOAD || a->inst->memory.space != IR_SURFACE ||
            a->inst->memory.bytes != 4 || is_dwords(a) || a->is_uniform)
            continue;
        if (!m->steps)
            m->steps = opt_find_steps(function, 1u << binary_lane_dimension(&m->kernel->record), OPT_USUAL_DATA_STEP);
        if (opt_port_clocks(a->inst, opt_step_of(m->steps, a->base)) < SCATTERED_CLOCKS)
            continue;
        struct group g;
        a->starts_run = true;
        find_group(m, a, &g);
        if (g.end - g.start < SHORTEST_UNALIGNED_RUN)
            continue;
        merge_group(&g);
        opt_realign_load(a->inst);
        a->inst = NULL;
    }
}

static bool holds_data_of(const struct access *store, const struct access *load)
{
    const struct ir_inst *inst = store->inst;
    return inst->op == IR_STORE && !inst->memory.is_volatile && have_same_base(store, load) &&
           inst->memory.bytes == load->inst->memory.bytes && store->start <= load->start && store->end >= load->end &&
           (load->start - store->start) % inst->memory.bytes == 0;
}

static void forward_store(const struct merger *m, struct access *load)
{
    if (!can_merge(load) || load->inst->op != IR_LOAD)
        return;
    const struct access *store = load, *oldest = load - m->accesses.items > WINDOW ? load - WINDOW : m->accesses.items;
    while (store > oldest && !must_keep_order(m, load, store - 1))
        store--;
    if (store == oldest || !holds_data_of(--store, load))
        return;
    struct ir_builder b = ir_before(load->inst);
    const struct ir_operand *data = store->inst->srcs + 1 + (load->start - store->start) / 4;
    ir_for_each_def(def, load->inst) {
        struct ir_operand x = low_bytes(&b, *data++, load->inst->memory.bytes);
        ir_emit(&b, IR_MOV, IR_32, 1, &x, 1)->defs[0] = *def;
    }
    ir_remove(load->inst);
    load->inst = NULL;
}

/* A later store to the same bytes makes this one needless, if nothing in between can see it. */
static void drop_if_overwritten(const struct merger *m, struct access *store)
{
    if (!can_merge(store) || store->inst->op != IR_STORE)
        return;
    const struct access *later = store + 1, *end = m->accesses.items + m->accesses.count;
    while (later < end && later - store < WINDOW && !must_keep_order(m, store, later))
        later++;
    if (later < end && later->inst && holds_data_of(later, store)) {
        ir_remove(store->inst);
        store->inst = NULL;
    }
}

/* The scheduler cannot tell two places in one buffer apart, so an unrolled loop that works in place would wait for each
 * load in turn. The list of accesses keeps its old order. */
static void overtake_stores(const struct merger *m)
{
    const struct access *store = NULL;
    unsigned lifted_dwords = 0;
    for (const struct access *a = m->accesses.items; a < m->accesses.items + m->accesses.count; a++) {
        if (!can_merge(a))
            continue;
        if (a->inst->op == IR_STORE && (!store || a->position - store->position > FARTHEST_LIFT || a - store > WINDOW))
            store = a, lifted_dwords = 0;
        if (a->inst->op != IR_LOAD || !store || !have_same_base(a, store))
            continue;
        lifted_dwords += a->inst->def_count;
        if (lifted_dwords > MOST_LIFTED_DWORDS || a->position - store->position > FARTHEST_LIFT ||
            must_keep_order(m, a, store) || !can_reach(m, a, store)) {
            store = NULL;
            continue;
        }
        struct ir_builder b = ir_before(store->inst);
        a->inst->srcs[0] = ir_binary_imm(&b, IR_IADD, a->base, (uint64_t)a->start);
        ir_remove(a->inst);
        ir_insert(b.block, store->inst, a->inst);
    }
}

static struct access describe(struct ir_inst *inst, struct ir_inst *const *definitions, const uint64_t *varying,
                              const uint32_t *zeros)
{
    struct access a = {.inst = inst};
    if (!ir_memory_of(inst))
        return a;
    a.base = inst->srcs[0];
    const struct ir_inst *sum = ir_is_value(a.base) ? definitions[a.base.value] : NULL;
    a.is_uniform = !ir_varies_at(varying, sum, a.base, inst->block);
    if (ir_is_immediate(a.base) && a.base.size == IR_32) {
        a.start = (int32_t)a.base.bits;
        a.base = ir_imm32(0);
    } else if (sum && sum->op == IR_IADD && ir_is_immediate(sum->srcs[1])) {
        a.start = (int32_t)sum->srcs[1].bits;
        a.base = sum->srcs[0];
    }
    a.has_aligned_base = ir_operand_zeros(zeros, a.base) % 4 == 3;
    a.end = a.start + inst->memory.bytes * (inst->op == IR_LOAD ? inst->def_count : inst->src_count - 1);
    return a;
}

void opt_merge_accesses(struct ir_function *function)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    struct merger m = {.kernel = function->kernel};
    const uint64_t *varying = ir_find_varying(function);
    struct ir_inst **definitions = ir_find_definitions(function);
    const uint32_t *zeros = ir_find_zeros(function);
    ir_for_each_block(block, function) {
        uint32_t position = 0;
        m.accesses.count = 0;
        ir_for_each_inst(inst, block) {
            position++;
            if (ir_touches_memory(inst)) {
                ARRAY_PUSH(arena, m.accesses, describe(inst, definitions, varying, zeros));
                ARRAY_LAST(m.accesses).position = position;
            }
        }
        for (unsigned i = 0; i < m.accesses.count; i++)
            forward_store(&m, &m.accesses.items[i]);
        for (unsigned i = 0; i < m.accesses.count; i++)
            drop_if_overwritten(&m, &m.accesses.items[i]);
        /* Bytes and words become dwords in the first round, and those that are aligned join in the second. */
        for (unsigned round = 0; round < 2; round++) {
            for (unsigned i = 0; i < m.accesses.count; i++)
                merge_at(&m, &m.accesses.items[i], IR_LOAD);
            for (unsigned i = m.accesses.count; i--;)
                merge_at(&m, &m.accesses.items[i], IR_STORE);
        }
        merge_unaligned_runs(&m, function);
        overtake_stores(&m);
    }
}
