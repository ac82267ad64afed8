/* List scheduling for latency. Of the instructions that could issue without a stall, the one with the longest path
 * behind it goes first, which brings loads and their addresses forward.
 *
 * The given order is taken to be frugal with registers. An instruction overtakes others only if its results fit beside
 * what each of them needs, so scheduling never causes a spill, and the oldest instruction can always go. Only a window
 * of the oldest ones is looked at, which keeps the time linear.
 *
 *     a = load; x = a + 1; b = load; y = b + 1      ->      a = load; b = load; x = a + 1; y = b + 1
 *
 * Any order that keeps the dependences of graph.c computes the same. */
#include "sched/graph.h"
#include "sched/sched.h"

enum { WINDOW = 160, ALLOCATED_WINDOW = 48 };

struct task {
    struct ir_pressure demand; /* were it to run in its turn, after all that has overtaken it */
    uint32_t height;           /* clocks from its issue to the region's end */
    uint32_t ready_at;
    uint32_t waits_for; /* edges from tasks that have not issued */
    uint32_t first_user, user_count;
    uint32_t next; /* in the given order, of those that have not issued */
    bool leads_to_load;
};

struct scheduler {
    struct sched_graph graph;
    ARRAY(struct task) tasks;
    ARRAY(struct sched_edge) users; /* the edges, turned round */
    ir_value_list order;
    uint32_t oldest, clock;

    /* Only before allocation. */
    struct ir_liveness liveness;
    uint32_t *reads_left; /* by value; one more if it outlives the region */
    struct ir_pressure limit, modest_limit;
};

static void find_heights(struct scheduler *s)
{
    const struct sched_graph *graph = &s->graph;
    for (uint32_t i = graph->nodes.count; i--;) {
        const struct sched_node *node = &graph->nodes.items[i];
        struct task *task = &s->tasks.items[i];
        if (node->inst->def_count && task->height < node->latency)
            task->height = node->latency;
        task->leads_to_load |= node->inst->op == IR_SEND && node->inst->def_count;
        sched_for_each_edge(edge, graph, node) {
            struct task *from = &s->tasks.items[edge->from];
            uint32_t issue = graph->nodes.items[edge->from].issue;
            uint32_t height = task->height + (edge->latency > issue ? edge->latency : issue);
            from->height = height > from->height ? height : from->height;
            from->leads_to_load |= task->leads_to_load && edge->latency;
            from->user_count++;
        }
    }
}

static void make_tasks(struct scheduler *s)
{
    const struct sched_graph *graph = &s->graph;
    ARRAY_RESERVE(graph->arena, s->tasks, graph->nodes.count);
    ARRAY_RESERVE(graph->arena, s->order, graph->nodes.count);
    ARRAY_RESERVE(graph->arena, s->users, graph->edges.count);
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        s->tasks.items[i] = (struct task){.waits_for = graph->nodes.items[i].edge_count, .next = i + 1};
    find_heights(s);
    for (uint32_t i = 0, used = 0; i < graph->nodes.count; i++) {
        struct task *task = &s->tasks.items[i];
        task->first_user = used;
        used += task->user_count;
        task->user_count = 0;
        sched_for_each_edge(edge, graph, &graph->nodes.items[i]) {
            struct task *from = &s->tasks.items[edge->from];
            s->users.items[from->first_user + from->user_count++] = (struct sched_edge){i, edge->latency};
        }
    }
    s->oldest = s->clock = 0;
}

static void measure_demands(struct scheduler *s)
{
    const struct sched_graph *graph = &s->graph;
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        ir_for_each_src(src, graph->nodes.items[i].inst)
            if (ir_is_value(*src))
                s->reads_left[src->value] = ir_is_live(&s->liveness, src->value);
    for (uint32_t i = graph->nodes.count; i--;) {
        const struct ir_inst *inst = graph->nodes.items[i].inst;
        s->tasks.items[i].demand = ir_live_step_back(&s->liveness, inst, NULL);
        ir_for_each_src(src, inst)
            if (ir_is_value(*src))
                s->reads_left[src->value]++;
    }
}

/* What more is live for those that the instruction overtakes. */
static struct ir_pressure growth(const struct scheduler *s, const struct ir_inst *inst)
{
    struct ir_pressure change = {0};
    ir_for_each_def(def, inst)
        ir_pressure_count(&change, *def, 1);
    ir_for_each_src(src, inst)
        if (ir_is_value(*src) && s->reads_left[src->value] == 1)
            ir_pressure_count(&change, *src, -1);
    return change;
}

static bool may_overtake(const struct scheduler *s, uint32_t index, struct ir_pressure passed)
{
    if (s->graph.is_allocated || index == s->oldest)
        return true;
    const struct ir_pressure *limit = s->tasks.items[index].leads_to_load ? &s->limit : &s->modest_limit;
    struct ir_pressure change = growth(s, s->graph.nodes.items[index].inst);
    for (unsigned kind = 0; kind < IR_PRESSURE_KINDS; kind++)
        if (change.of[kind] > 0 && passed.of[kind] + change.of[kind] > limit->of[kind])
            return false;
    return true;
}

static bool is_better(const struct scheduler *s, const struct task *a, const struct task *b)
{
    uint32_t a_starts = a->ready_at > s->clock ? a->ready_at : s->clock;
    uint32_t b_starts = b->ready_at > s->clock ? b->ready_at : s->clock;
    return a_starts != b_starts ? a_starts < b_starts : a->height > b->height;
}

static uint32_t choose(const struct scheduler *s)
{
    const struct task *tasks = s->tasks.items;
    uint32_t best = s->oldest, last = s->graph.nodes.count - 1;
    unsigned window = s->graph.is_allocated ? ALLOCATED_WINDOW : WINDOW;
    struct ir_pressure passed = {0};
    for (uint32_t i = s->oldest; i < last && window--; i = tasks[i].next) {
        if (!tasks[i].waits_for && is_better(s, &tasks[i], &tasks[best]) && may_overtake(s, i, passed))
            best = i;
        ir_pressure_raise(&passed, tasks[i].demand);
    }
    return best;
}

static void issue(struct scheduler *s, uint32_t index)
{
    const struct sched_node *node = &s->graph.nodes.items[index];
    struct task *task = &s->tasks.items[index];
    struct ir_pressure change = s->graph.is_allocated ? (struct ir_pressure){0} : growth(s, node->inst);
    uint32_t *link = &s->oldest;
    for (; *link != index; link = &s->tasks.items[*link].next)
        for (unsigned kind = 0; kind < IR_PRESSURE_KINDS; kind++)
            s->tasks.items[*link].demand.of[kind] += change.of[kind];
    *link = task->next;
    ir_for_each_src(src, node->inst)
        if (!s->graph.is_allocated && ir_is_value(*src))
            s->reads_left[src->value]--;

    s->clock = task->ready_at > s->clock ? task->ready_at : s->clock;
    for (uint32_t i = 0; i < task->user_count; i++) {
        struct sched_edge edge = s->users.items[task->first_user + i];
        struct task *user = &s->tasks.items[edge.from];
        user->waits_for--;
        user->ready_at = s->clock + edge.latency > user->ready_at ? s->clock + edge.latency : user->ready_at;
    }
    s->clock += node->issue;
}

static void schedule_block(struct scheduler *s, struct ir_block *block)
{
    if (!s->graph.is_allocated)
        ir_live_from_end(&s->liveness, block);
    for (struct ir_inst *last = block->last; last;) {
        last = sched_build_region(&s->graph, last);
        make_tasks(s);
        if (!s->graph.is_allocated)
            measure_demands(s);
        for (uint32_t i = 0; i < s->graph.nodes.count; i++)
            issue(s, s->order.items[i] = choose(s));
        sched_apply_order(&s->graph, s->order.items);
    }
}

/* The registers that the given order leaves are shared out. A share of N is one in N of them. */
enum {
    PAYLOAD_REGISTERS = 2, /* stay free, so that the allocator can put payloads together */
    PAYLOAD_SHARE = 8,     /* and so do these */
    UNIFORM_SHARE = 6,     /* the rest goes to the per-lane files, in proportion to their demand */
    ARITHMETIC_SHARE = 2,  /* may be spent on hiding the latency of arithmetic, which other threads hide too */
};

static void set_limits(struct scheduler *s, const struct ir_kernel *kernel, struct ir_pressure peak, bool may_grow)
{
    int width = kernel->record.width;
    int spare = ir_allocatable_registers(kernel) - ir_pressure_registers(peak, (unsigned)width) - PAYLOAD_REGISTERS;
    spare = spare < 0 || !may_grow ? 0 : spare - spare / PAYLOAD_SHARE;

    int uniform = spare / UNIFORM_SHARE, slots = (spare - uniform) * IR_REGISTER_DWORDS / width;
    int taken = ir_pressure_slots(peak, (unsigned)width) + 1, packing = ir_packing((unsigned)width);
    int wide = slots * peak.of[IR_FILE_WIDE] / taken, packed = slots * peak.of[IR_FILE_PACKED] / packing / taken;
    int extra[IR_FILE_COUNT] = {slots - 2 * wide - packed, wide, packed * packing, uniform * IR_REGISTER_DWORDS};
    for (unsigned file = 0; file < IR_FILE_COUNT; file++) {
        s->limit.of[file] = peak.of[file] + extra[file];
        s->modest_limit.of[file] = peak.of[file] + extra[file] / ARITHMETIC_SHARE;
    }
    s->limit.of[IR_BOOLEANS] = s->modest_limit.of[IR_BOOLEANS] = ir_flag_count(kernel);
}

/* What a callee takes, its callers lose; and what lives across a call lies above all that the callee takes. */
static bool may_grow(const struct ir_block *block)
{
    ir_for_each_inst(inst, block)
        if (inst->op == IR_CALL)
            return false;
    return block->function == ARRAY_LAST(block->function->kernel->functions);
}

void sched_before_allocation(struct ir_function *function)
{
    struct scheduler s = {.graph = sched_new_graph(function, false),
                          .liveness = ir_find_liveness(function, IR_ALL_FILES)};
    s.reads_left = ARENA_NEW(s.graph.arena, uint32_t, function->value_count);
    struct ir_pressure peak = ir_function_pressure(&s.liveness, function, NULL);
    ir_for_each_block(block, function) {
        set_limits(&s, function->kernel, peak, may_grow(block));
        schedule_block(&s, block);
    }
}

void sched_after_allocation(struct ir_function *function)
{
    struct scheduler s = {.graph = sched_new_graph(function, true)};
    ir_for_each_block(block, function)
        schedule_block(&s, block);
}
