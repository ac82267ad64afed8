/* Assigns one per-lane file by a tree scan with repair (Colombet et al., 2011).
 *
 * The spiller has left no more live values than slots, so a definition always finds one that is free. Bookings only say
 * which would be best: where one cannot be kept, a payload is put together by moves, and edges move values to where
 * their targets expect them. Moves obey the mask, so an edge moves only the lanes that take it.
 *
 *     %a@3 = ...; %b@7 = ...              %b@4 = mov %b@7        the booking of slot 4 for %b was not kept
 *     send %a, %b                 ->      send %a@3, %b@4
 */
#include "ra/banks.h"

#include "ir/analysis.h"

#include <string.h>

enum {
    LOOKAHEAD = 256, /* positions; chains book this early, before single variables scatter over their room */
    LONG_LIFE = 256,
};

/* The value in each slot, or RA_NO_VALUE. */
struct layout {
    uint32_t holders[RA_MAX_SLOTS];
};

struct assigner {
    struct ra_variables variables;
    struct ra_rivals rivals;
    const struct ir_kernel *kernel;
    unsigned file, limit;
    struct layout layout;
    struct layout *entries, *exits; /* by block */
    uint8_t *slots;                 /* by value, while it is in the layout */
    uint32_t *last_reads;           /* by value: where its present life ends, if that is in this block */
    ir_value_list ends;             /* where each definition of the block dies, last one first */
    uint32_t *anchored_until;       /* by variable: the end of the loop whose phi fixes its slot */
    bool *has_started;              /* by the first variable of a chain */
    uint32_t next_to_plan;
    unsigned rotor;
};

static bool is_free(const struct assigner *a, int slot)
{
    return slot != RA_NO_SLOT && a->layout.holders[slot] == RA_NO_VALUE;
}

static void occupy(struct assigner *a, uint32_t value, unsigned slot)
{
    a->layout.holders[slot] = value;
    a->slots[value] = slot;
}

static bool dies_at(const struct assigner *a, uint32_t value, const struct ir_inst *inst)
{
    return a->last_reads[value] == inst->mark;
}

static struct ra_variable *variable_of(struct assigner *a, struct ir_operand operand)
{
    return ra_variable_of(&a->variables, operand.value);
}

static struct ir_operand value_in(const struct assigner *a, uint32_t value, unsigned slot)
{
    struct ir_operand operand = a->variables.liveness.values[value];
    operand.reg = slot;
    return operand;
}

/* 0 stands for a value that is never read, since no instruction but a phi has that position. */
static void find_deaths(struct assigner *a, const struct ir_block *block)
{
    ir_for_each_value(value, a->variables.liveness.out[block->index])
        a->last_reads[value] = RA_NEVER;
    ir_for_each_inst_reverse(inst, block) {
        for (unsigned i = inst->def_count; i--;) {
            if (inst->defs[i].file == a->file) {
                ARRAY_PUSH(a->variables.arena, a->ends, a->last_reads[inst->defs[i].value]);
                a->last_reads[inst->defs[i].value] = 0;
            }
        }
        ir_for_each_src(src, inst)
            if (inst->op != IR_PHI && ra_is_in(*src, a->file) && !a->last_reads[src->value])
                a->last_reads[src->value] = inst->mark;
    }
}

static unsigned count_misfits(struct assigner *a, struct ra_variable *first, unsigned slot, unsigned enough)
{
    unsigned misfits = 0;
    for (struct ra_variable *member = first; member && misfits < enough; member = member->right, slot++)
        misfits += slot < member->lowest_slot || ra_free_until(&a->variables, member, slot) != RA_NEVER;
    return misfits;
}

/* Chains fill the file from the top, and long lives from the bottom. `starter`, if any, needs its slot now. */
static void book_chain(struct assigner *a, struct ra_variable *first, const struct ra_variable *starter)
{
    struct ra_bank_costs banks[RA_LONGEST_CHAIN];
    int units = 0, best = RA_NO_SLOT;
    for (struct ra_variable *member = first; member; member = member->right) {
        ra_book(&a->variables, member, RA_NO_SLOT);
        banks[units++] = ra_weigh_banks(&a->rivals, member);
    }
    int offset = starter ? units - (int)ra_chain_units(starter) : 0;
    unsigned fewest = starter ? RA_LONGEST_CHAIN : 0;
    uint32_t cheapest = UINT32_MAX;
    for (int slot = (int)a->limit - units; slot >= 0 && (fewest || cheapest); slot--) {
        if ((starter && !is_free(a, slot + offset)) ||
            ra_spans_gap(a->kernel, a->file, (unsigned)slot, (unsigned)units))
            continue;
        uint32_t cost = 0;
        for (int i = 0; i < units; i++)
            cost += ra_bank_cost(a->kernel, &banks[i], (unsigned)(slot + i));
        unsigned enough = fewest + (cost < cheapest), misfits = count_misfits(a, first, (unsigned)slot, enough);
        if (misfits < enough)
            fewest = misfits, cheapest = cost, best = slot;
    }
    for (struct ra_variable *member = first; member && best != RA_NO_SLOT; member = member->right)
        ra_book(&a->variables, member, best++);
}

static void plan_ahead(struct assigner *a)
{
    for (; a->next_to_plan < a->variables.all.count; a->next_to_plan++) {
        struct ra_variable *variable = a->variables.all.items[a->next_to_plan];
        if (variable->merged_into || !(variable->left || variable->right))
            continue;
        if (ra_start(variable) > a->variables.now + LOOKAHEAD)
            return;
        if (variable->slot == RA_NO_SLOT)
            book_chain(a, ra_chain_start(variable), NULL);
    }
}

/* The chain's first definition is the last chance to move it without cost. */
static void start_chain(struct assigner *a, struct ra_variable *variable)
{
    struct ra_variable *first = ra_chain_start(variable);
    if (!first->right || a->has_started[first->index])
        return;
    a->has_started[first->index] = true;
    if (!is_free(a, variable->slot) || first->slot == RA_NO_SLOT || count_misfits(a, first, (unsigned)first->slot, 1))
        book_chain(a, first, variable);
}

/* The free slot, searching from `start`, that suits the variable for longest; of equals, one in a good bank. */
static unsigned best_free_slot(struct assigner *a, struct ra_variable *variable, unsigned start)
{
    struct ra_bank_costs banks = ra_weigh_banks(&a->rivals, variable);
    int best = RA_NO_SLOT;
    uint32_t longest = 0, cheapest = UINT32_MAX;
    for (unsigned i = 0; i < a->limit && (longest != RA_NEVER || cheapest); i++) {
        unsigned slot = (start + i) % a->limit;
        uint32_t cost = is_free(a, (int)slot) ? ra_bank_cost(a->kernel, &banks, slot) : UINT32_MAX;
        if (cost == UINT32_MAX || (longest == RA_NEVER && cost >= cheapest))
            continue;
        uint32_t until = slot < variable->lowest_slot ? 0 : ra_free_until(&a->variables, variable, slot);
        if (until > longest || (until == longest && cost < cheapest))
            longest = until, cheapest = cost, best = (int)slot;
    }
    if (best == RA_NO_SLOT)
        ir_fail(a->kernel, "internal error: no register is free after spilling");
    return (unsigned)best;
}

static void rebook(struct assigner *a, struct ra_variable *variable, unsigned slot)
{
    bool is_bound = variable->left || variable->right || a->anchored_until[variable->index] > a->variables.now;
    if (variable->slot != (int)slot && (variable->slot == RA_NO_SLOT || !is_bound))
        ra_book(&a->variables, variable, (int)slot);
}

/* Short lives take the slots in turn, which leaves the later scheduler few false dependences. */
static unsigned choose_slot(struct assigner *a, struct ra_variable *variable, int hint)
{
    start_chain(a, variable);
    if (is_free(a, variable->slot))
        return (unsigned)variable->slot;
    bool is_short = ra_end(variable) - ra_start(variable) < LONG_LIFE;
    unsigned start = is_short ? a->rotor : 0;
    unsigned slot = best_free_slot(a, variable, is_free(a, hint) ? (unsigned)hint : start);
    if (is_short)
        a->rotor = slot + 1;
    rebook(a, variable, slot);
    return slot;
}

/* Repair: the slots that one instruction claims, and the layout that it needs. */
struct repair {
    const struct ir_inst *inst;
    struct layout wanted;
    bool is_payload[RA_MAX_SLOTS], is_written[RA_MAX_SLOTS];
    bool is_leaving[RA_MAX_SLOTS]; /* its holder belongs in a payload */
};

static void claim_source(struct assigner *a, struct repair *r, uint32_t value, unsigned slot)
{
    r->wanted.holders[slot] = value;
    r->is_payload[slot] = true;
    r->is_leaving[a->slots[value]] = true;
}

static bool is_in_run(struct ra_run run, uint32_t value)
{
    for (unsigned i = 0; i < run.count; i++)
        if (run.operands[i].value == value)
            return true;
    return false;
}

/* In moves, or a large number if the run cannot be there. */
static unsigned payload_cost(struct assigner *a, const struct repair *r, struct ra_run run, unsigned base)
{
    unsigned cost = 0;
    for (unsigned i = 0; i < run.count; i++) {
        uint32_t holder = a->layout.holders[base + i];
        if (r->is_payload[base + i])
            return UINT32_MAX;
        if (holder != run.operands[i].value)
            cost += holder == RA_NO_VALUE || r->is_leaving[base + i] || is_in_run(run, holder) ? 1 : 3;
    }
    return cost;
}

static bool may_overwrite(const struct assigner *a, const struct repair *r, uint32_t value)
{
    return value == RA_NO_VALUE || (dies_at(a, value, r->inst) && !r->inst->early_clobber);
}

static unsigned results_cost(struct assigner *a, const struct repair *r, struct ra_run run, unsigned base)
{
    unsigned cost = 0;
    for (unsigned i = 0; i < run.count; i++) {
        if (r->is_payload[base + i] && !may_overwrite(a, r, r->wanted.holders[base + i]))
            return UINT32_MAX;
        struct ra_variable *variable = variable_of(a, run.operands[i]);
        if (!may_overwrite(a, r, a->layout.holders[base + i]))
            cost += 4;
        if (variable->slot != (int)(base + i))
            cost += 1 + (ra_free_until(&a->variables, variable, base + i) != RA_NEVER);
    }
    return cost;
}

static int cheapest_base(struct assigner *a, const struct repair *r, struct ra_run run, bool are_results)
{
    int likely = are_results ? variable_of(a, run.operands[0])->slot : a->slots[run.operands[0].value];
    int best = RA_NO_SLOT;
    unsigned least = UINT32_MAX, bases = a->limit - run.count + 1;
    for (unsigned i = 0; i < bases && least; i++) {
        unsigned base = ((unsigned)(likely > 0 ? likely : 0) + i) % bases;
        if (ra_spans_gap(a->kernel, a->file, base, run.count))
            continue;
        unsigned cost = (are_results ? results_cost : payload_cost)(a, r, run, base);
        if (cost < least)
            least = cost, best = (int)base;
    }
    return best;
}

/* Returns false if earlier runs have cut up the room for a later one; packed from the first slot, they never do. */
static bool claim_runs(struct assigner *a, struct repair *r, bool packs, int *results_base)
{
    int next = 0;
    for (unsigned which = 0; which < RA_RUNS; which++) {
        struct ra_run run = ra_send_run(r->inst, which);
        if (!run.count || run.operands[0].file != a->file || (which == RA_RESULTS && !ir_holds_sources(r->inst)))
            continue;
        int base = packs ? next : cheapest_base(a, r, run, which == RA_RESULTS);
        if (base == RA_NO_SLOT)
            return false;
        next += (int)run.count;
        for (unsigned i = 0; i < run.count; i++) {
            if (which == RA_RESULTS)
                r->is_written[base + (int)i] = true;
            else
                claim_source(a, r, run.operands[i].value, (unsigned)base + i);
        }
        if (which == RA_RESULTS)
            *results_base = base;
    }
    return true;
}

static void claim_convention(struct assigner *a, struct repair *r)
{
    unsigned slot = 0;
    ir_for_each_src(src, r->inst)
        if (src->file == a->file)
            claim_source(a, r, src->value, slot++);
    for (slot = 0; r->inst->op == IR_CALL && slot < r->inst->callee->clobbered[a->file]; slot++)
        r->is_written[slot] = true;
}

static bool is_unclaimed(const struct repair *r, unsigned slot)
{
    return r->wanted.holders[slot] == RA_NO_VALUE && !r->is_written[slot];
}

static unsigned find_refuge(struct assigner *a, const struct repair *r, uint32_t value)
{
    struct ra_variable *variable = ra_variable_of(&a->variables, value);
    unsigned best = a->limit;
    uint32_t longest = 0;
    for (unsigned slot = 0; slot < a->limit && longest != RA_NEVER; slot++) {
        if (!is_unclaimed(r, slot))
            continue;
        uint32_t until = slot < variable->lowest_slot ? 0 : ra_free_until(&a->variables, variable, slot);
        if (best == a->limit || until > longest)
            longest = until, best = slot;
    }
    if (best == a->limit)
        ir_fail(a->kernel, "internal error: no register is free around a message or a call");
    rebook(a, variable, best);
    return best;
}

/* Finds slots for the values that stand in the way, and makes the moves. */
static void carry_out(struct assigner *a, struct repair *r, struct ir_inst *inst)
{
    const uint32_t *holders = a->layout.holders;
    bool is_displaced[RA_MAX_SLOTS];
    for (unsigned slot = 0; slot < a->limit; slot++) {
        bool is_bystander = holders[slot] != RA_NO_VALUE && !r->is_leaving[slot];
        is_displaced[slot] =
            is_bystander && (r->is_payload[slot] || (r->is_written[slot] && !may_overwrite(a, r, holders[slot])));
        if (is_bystander && !is_displaced[slot])
            r->wanted.holders[slot] = holders[slot];
    }
    for (unsigned slot = 0; slot < a->limit; slot++)
        if (is_displaced[slot])
            r->wanted.holders[find_refuge(a, r, holders[slot])] = holders[slot];
    if (!memcmp(holders, r->wanted.holders, a->limit * sizeof *holders))
        return;

    /* A value that lives on is only copied into a payload, if its own slot is not needed. */
    bool stays[RA_MAX_SLOTS];
    struct ra_copy copies[RA_MAX_SLOTS];
    unsigned count = 0;
    for (unsigned slot = 0; slot < a->limit; slot++) {
        stays[slot] = r->is_leaving[slot] && is_unclaimed(r, slot) && !dies_at(a, holders[slot], inst);
        uint32_t value = stays[slot] ? holders[slot] : r->wanted.holders[slot];
        if (value != RA_NO_VALUE)
            copies[count++] = (struct ra_copy){value_in(a, value, slot), value_in(a, value, a->slots[value])};
    }
    ra_insert_parallel_copy(inst, copies, count, a->limit);

    struct layout before = a->layout;
    a->layout = r->wanted;
    for (unsigned slot = 0; slot < a->limit; slot++)
        if (a->layout.holders[slot] != RA_NO_VALUE)
            a->slots[a->layout.holders[slot]] = slot;
    ir_for_each_src(src, inst)
        if (ra_is_in(*src, a->file))
            src->reg = a->slots[src->value];
    for (unsigned slot = 0; slot < a->limit; slot++) {
        if (stays[slot]) {
            a->layout.holders[a->slots[before.holders[slot]]] = RA_NO_VALUE;
            occupy(a, before.holders[slot], slot);
        }
    }
}

static void start_repair(struct repair *r, const struct ir_inst *inst)
{
    *r = (struct repair){.inst = inst};
    memset(&r->wanted, 0xff, sizeof r->wanted);
}

/* Returns the slot of the first result, or RA_NO_SLOT if they may go anywhere. */
static int meet_constraints(struct assigner *a, struct ir_inst *inst)
{
    struct repair r;
    int results_base = RA_NO_SLOT;
    start_repair(&r, inst);
    if (ra_follows_convention(inst)) {
        claim_convention(a, &r);
        results_base = 0;
    } else {
        if (inst->def_count > 1 && inst->defs[0].file == a->file)
            start_chain(a, variable_of(a, inst->defs[0]));
        if (!claim_runs(a, &r, false, &results_base)) {
            start_repair(&r, inst);
            claim_runs(a, &r, true, &results_base);
        }
    }
    carry_out(a, &r, inst);
    return results_base;
}

static bool is_constrained(const struct ir_inst *inst)
{
    if (inst->op == IR_SEND)
        return inst->def_count > 1 || inst->send.payload_sizes[0] > 1 || inst->send.payload_sizes[1] > 1;
    return ra_follows_convention(inst);
}

static void release_sources(struct assigner *a, const struct ir_inst *inst)
{
    ir_for_each_src(src, inst) {
        if (ra_is_in(*src, a->file) && dies_at(a, src->value, inst)) {
            a->layout.holders[a->slots[src->value]] = RA_NO_VALUE;
            a->last_reads[src->value] = 0;
        }
    }
}

static void visit(struct assigner *a, struct ir_inst *inst)
{
    a->variables.now = inst->mark;
    plan_ahead(a);
    ir_for_each_src(src, inst)
        if (ra_is_in(*src, a->file))
            src->reg = a->slots[src->value];
    int next_result = is_constrained(inst) ? meet_constraints(a, inst) : RA_NO_SLOT;
    if (!inst->early_clobber)
        release_sources(a, inst);

    bool is_copy = ra_is_copy(inst);
    int hint = is_copy ? inst->srcs[0].reg : RA_NO_SLOT;
    if (!is_copy && inst->hints & IR_UPDATES)
        hint = inst->srcs[1].reg;
    ir_for_each_def(def, inst) {
        if (def->file != a->file)
            continue;
        struct ra_variable *variable = variable_of(a, *def);
        if (next_result != RA_NO_SLOT) {
            def->reg = next_result++;
            rebook(a, variable, def->reg);
        } else if (is_copy && is_free(a, hint) && variable == variable_of(a, inst->srcs[0])) {
            def->reg = hint;
        } else {
            def->reg = choose_slot(a, variable, hint);
        }
        occupy(a, def->value, def->reg);
    }
    release_sources(a, inst);

    ir_for_each_def(def, inst) {
        if (def->file != a->file || (a->last_reads[def->value] = ARRAY_POP(a->ends)))
            continue;
        a->layout.holders[def->reg] = RA_NO_VALUE;
        if (is_copy || ra_can_repeat(inst))
            ir_remove(inst);
    }
}

/* The edge whose layout a block takes over needs no moves, and one that has no code yet gains most from that. */
static unsigned choose_edge(const struct ir_block *block)
{
    unsigned chosen = UINT32_MAX;
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        const struct ir_block *from = block->predecessors.items[i];
        if (from->index < block->index && (chosen == UINT32_MAX || from->first == from->last))
            chosen = i;
    }
    return chosen;
}

static void load_slots(struct assigner *a, const struct layout *layout)
{
    for (unsigned slot = 0; slot < a->limit; slot++)
        if (layout->holders[slot] != RA_NO_VALUE)
            a->slots[layout->holders[slot]] = slot;
}

/* Phis that can stay where their variable already is choose first. */
static void place_phis(struct assigner *a, struct ir_block *block, unsigned edge)
{
    bool is_header = block->loop && block->loop->header == block;
    ir_for_each_phi(phi, block) {
        if (phi->defs[0].file != a->file)
            continue;
        phi->defs[0].reg = RA_MAX_SLOTS;
        if (!(a->last_reads[phi->defs[0].value] = ARRAY_POP(a->ends)))
            ir_remove(phi);
    }
    for (int round = 0; round < 2; round++) {
        ir_for_each_phi(phi, block) {
            struct ir_operand *def = phi->defs, source = phi->srcs[edge];
            if (def->file != a->file || def->reg != RA_MAX_SLOTS)
                continue;
            struct ra_variable *variable = variable_of(a, *def);
            int hint = ir_is_value(source) ? a->slots[source.value] : RA_NO_SLOT;
            if (round == 0 && !is_header && is_free(a, hint) && variable == variable_of(a, source))
                def->reg = hint;
            else if (round == 1 || is_free(a, variable->slot))
                def->reg = choose_slot(a, variable, hint);
            else
                continue;
            occupy(a, def->value, def->reg);
            if (is_header) {
                ra_book(&a->variables, variable, def->reg);
                a->anchored_until[variable->index] = block->loop->latch->last->mark;
            }
        }
    }
}

static void visit_block(struct assigner *a, struct ir_block *block)
{
    a->variables.now = block->first->mark - (block->first->op == IR_PHI ? 0 : 2);
    find_deaths(a, block);
    memset(&a->layout, 0xff, sizeof a->layout);
    if (block->predecessors.count) {
        unsigned edge = choose_edge(block);
        load_slots(a, &a->exits[block->predecessors.items[edge]->index]);
        ir_for_each_value(value, a->variables.liveness.in[block->index])
            occupy(a, value, a->slots[value]);
        place_phis(a, block, edge);
    }
    a->entries[block->index] = a->layout;
    ir_for_each_inst(inst, block)
        if (inst->op != IR_PHI)
            visit(a, inst);
    a->exits[block->index] = a->layout;
    ir_for_each_value(value, a->variables.liveness.out[block->index])
        a->last_reads[value] = 0;
}

static void repair_edge(struct assigner *a, struct ir_block *block, unsigned edge)
{
    struct ir_block *from = block->predecessors.items[edge];
    struct layout entry = a->entries[block->index];
    struct ra_copy copies[RA_MAX_SLOTS];
    unsigned count = 0;
    load_slots(a, &a->exits[from->index]);
    ir_for_each_phi(phi, block) {
        if (phi->defs[0].file != a->file)
            continue;
        struct ir_operand source = phi->srcs[edge];
        if (ir_is_value(source))
            source.reg = a->slots[source.value];
        copies[count++] = (struct ra_copy){phi->defs[0], source};
        entry.holders[phi->defs[0].reg] = RA_NO_VALUE;
    }
    for (unsigned slot = 0; slot < a->limit; slot++) {
        uint32_t value = entry.holders[slot];
        if (value != RA_NO_VALUE)
            copies[count++] = (struct ra_copy){value_in(a, value, slot), value_in(a, value, a->slots[value])};
    }
    ra_insert_parallel_copy(from->last, copies, count, a->limit);
}

/* Arguments and results are best computed where the convention wants them. */
static void book_convention(struct assigner *a, struct ir_operand *operands, unsigned count)
{
    int slot = 0;
    for (struct ir_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->file != a->file)
            continue;
        struct ra_variable *variable = variable_of(a, *operand);
        if (variable->slot == RA_NO_SLOT && slot >= variable->lowest_slot && !variable->left && !variable->right)
            ra_book(&a->variables, variable, slot);
        slot++;
    }
}

static void book_conventions(struct assigner *a, const struct ir_block *block)
{
    ir_for_each_inst(inst, block)
        if (ra_follows_convention(inst))
            book_convention(a, inst->srcs, inst->src_count);
}

void ra_assign_lanes(struct ir_function *function, enum ir_file file, unsigned limit)
{
    struct assigner a = {.variables = ra_find_variables(function, file), .file = file, .limit = limit};
    a.kernel = function->kernel;
    a.rivals = ra_find_rivals(&a.variables);
    struct arena *arena = a.variables.arena;
    a.entries = ARENA_NEW(arena, struct layout, function->blocks.count);
    a.exits = ARENA_NEW(arena, struct layout, function->blocks.count);
    a.slots = ARENA_NEW(arena, uint8_t, function->value_count);
    a.last_reads = ARENA_NEW(arena, uint32_t, function->value_count);
    a.anchored_until = ARENA_NEW(arena, uint32_t, a.variables.all.count);
    a.has_started = ARENA_NEW(arena, bool, a.variables.all.count);

    ir_for_each_block(block, function) {
        book_conventions(&a, block);
        visit_block(&a, block);
    }
    ir_for_each_block(block, function) {
        if (block->predecessors.count > 1 || block->first->op == IR_PHI)
            for (unsigned edge = 0; edge < block->predecessors.count; edge++)
                repair_edge(&a, block, edge);
        ir_for_each_phi(phi, block)
            if (phi->defs[0].file == file)
                ir_remove(phi);
    }
}
