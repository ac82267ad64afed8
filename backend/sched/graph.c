/* Everything that orders instructions is a resource that they read or write: a value or a register, a flag, a place in
 * scratch, or a kind of memory that no other kind overlaps. */
#include "sched/graph.h"

#include "ir/analysis.h"

enum memory_kind { LOCAL_MEMORY, PRIVATE_MEMORY, SHARED_MEMORY, FIRST_UNSHARED, MEMORY_KINDS = 16 };
enum {
    ALL_MEMORY = (1 << MEMORY_KINDS) - 1,
    GLOBAL_MEMORY = ALL_MEMORY & ~(1 << LOCAL_MEMORY),
    SCRATCH_BUCKETS = 251,
    FIRST_FLAG = MEMORY_KINDS,
    FIRST_SCRATCH = FIRST_FLAG + 4,
    FIRST_OPERAND = FIRST_SCRATCH + SCRATCH_BUCKETS,
    FILE_STRIDE = IR_REGISTER_COUNT * IR_REGISTER_DWORDS,
};

/* Clocks, near the figures of Mesa's brw_ir_performance.cpp and IGC's LatencyTable.h. Only their ratios matter. */
enum {
    ALU_LATENCY = 12,
    MATH_LATENCY = 22,
    LOCAL_LATENCY = 100,
    SCRATCH_LATENCY = 150,
    MEMORY_LATENCY = 300,
    PAYLOAD_LATENCY = 30, /* until a send has read its sources */
};

/* A pipe takes four lanes a clock. The maths unit is slower by these factors. */
enum { LANES_A_CLOCK = 4, SCALAR_CLOCKS = 2, MATH_SLOWNESS = 2, DIVISION_SLOWNESS = 13 };

static void find_timing(const struct sched_graph *g, struct sched_node *node)
{
    const struct ir_inst *inst = node->inst;
    const struct ir_memory *memory = ir_memory_of(inst);
    unsigned issue = inst->is_scalar ? SCALAR_CLOCKS : g->function->kernel->record.width / LANES_A_CLOCK;
    node->issue = issue;
    node->latency = ALU_LATENCY;
    if (inst->op == IR_SEND) {
        node->latency = memory && memory->space == IR_LOCAL ? LOCAL_LATENCY : MEMORY_LATENCY;
    } else if (inst->op == IR_FILL) {
        node->latency = SCRATCH_LATENCY;
    } else if (ir_op_has(inst->op, IR_DIVIDES)) {
        node->latency = MATH_LATENCY + DIVISION_SLOWNESS * issue;
    } else if (ir_properties(inst) & IR_MATH) {
        node->latency = MATH_LATENCY + MATH_SLOWNESS * issue;
    } else if (inst->def_count && inst->defs[0].size == IR_64) {
        node->issue = 2 * issue;
        node->latency = ALU_LATENCY + 2 * issue;
    }
}

static uint32_t current_number(const struct sched_graph *g)
{
    return g->first_number + g->nodes.count - 1;
}

static const struct sched_node *earlier_node(const struct sched_graph *g, uint32_t number)
{
    return number >= g->first_number && number != current_number(g) ? &g->nodes.items[number - g->first_number] : NULL;
}

static void depend(struct sched_graph *g, const struct sched_node *on, unsigned latency)
{
    ARRAY_PUSH(g->arena, g->edges, (struct sched_edge){(uint32_t)(on - g->nodes.items), latency});
    ARRAY_LAST(g->nodes).edge_count++;
}

/* Messages to one unit stay in order, so memory makes nothing wait. */
static void follow_writer(struct sched_graph *g, uint32_t resource)
{
    const struct sched_node *writer = earlier_node(g, g->resources[resource].writer);
    if (writer)
        depend(g, writer, resource < MEMORY_KINDS ? 0 : writer->latency);
}

static void follow_readers(struct sched_graph *g, uint32_t resource)
{
    for (const struct sched_read *read = &g->reads.items[g->resources[resource].last_read];
         read->node >= g->first_number; read = &g->reads.items[read->previous]) {
        const struct sched_node *reader = earlier_node(g, read->node);
        if (reader)
            depend(g, reader, reader->inst->op == IR_SEND && resource >= FIRST_OPERAND ? PAYLOAD_LATENCY : 0);
    }
}

static void read_resource(struct sched_graph *g, uint32_t resource)
{
    follow_writer(g, resource);
    ARRAY_PUSH(g->arena, g->reads, (struct sched_read){current_number(g), g->resources[resource].last_read});
    g->resources[resource].last_read = g->reads.count - 1;
}

static void write_resource(struct sched_graph *g, uint32_t resource)
{
    follow_writer(g, resource);
    follow_readers(g, resource);
    g->resources[resource] = (struct sched_resource){.writer = current_number(g)};
}

static void access_operand(struct sched_graph *g, struct ir_operand operand,
                           void (*access)(struct sched_graph *, uint32_t))
{
    if (!g->is_allocated && ir_is_value(operand))
        access(g, FIRST_OPERAND + operand.value);
    for (unsigned unit = 0; g->is_allocated && ir_is_value(operand) && unit < ir_units(operand); unit++)
        access(g, FIRST_OPERAND + operand.file * FILE_STRIDE + operand.reg + unit);
}

static unsigned surface_kind(const struct ir_kernel *kernel, unsigned surface)
{
    unsigned source = surface < kernel->surfaces.count ? kernel->surfaces.items[surface].source : BINARY_BUFFER_GLOBALS;
    if (source == BINARY_BUFFER_PRIVATE)
        return PRIVATE_MEMORY;
    if (ir_surface_is_unshared(kernel, surface))
        return FIRST_UNSHARED + source % (MEMORY_KINDS - FIRST_UNSHARED);
    return SHARED_MEMORY;
}

/* A bit for each kind of memory that the instruction may touch and that something may change. */
static unsigned memory_kinds(const struct ir_kernel *kernel, const struct ir_inst *inst)
{
    const struct ir_memory *memory = ir_memory_of(inst);
    enum ir_op origin = inst->op == IR_SEND ? inst->send.origin : inst->op;
    if (origin == IR_IMAGE_SAMPLE || origin == IR_IMAGE_FETCH)
        return 0;
    if (ir_op_has(origin, IR_INDEXES))
        return 1u << PRIVATE_MEMORY;
    if (!memory || memory->is_volatile)
        return ALL_MEMORY;
    if (origin == IR_ATOMIC)
        return memory->space == IR_LOCAL ? 1u << LOCAL_MEMORY : GLOBAL_MEMORY;
    if (memory->is_invariant && origin == IR_LOAD)
        return 0;
    if (memory->space == IR_SURFACE)
        return 1u << surface_kind(kernel, memory->surface);
    return memory->space == IR_LOCAL ? 1u << LOCAL_MEMORY : GLOBAL_MEMORY;
}

static void access_memory(struct sched_graph *g, const struct ir_inst *inst)
{
    const struct ir_memory *memory = ir_memory_of(inst);
    bool writes = ir_properties(inst) & IR_WRITES || (memory && memory->is_volatile);
    void (*access)(struct sched_graph *, uint32_t) = writes ? write_resource : read_resource;
    if (inst->op == IR_SPILL || inst->op == IR_FILL) {
        access(g, FIRST_SCRATCH + inst->index / 32 % SCRATCH_BUCKETS);
        return;
    }
    for (unsigned kinds = memory_kinds(g->function->kernel, inst); kinds; kinds &= kinds - 1)
        access(g, (uint32_t)__builtin_ctz(kinds));
}

static void add_node(struct sched_graph *g, struct ir_inst *inst)
{
    ARRAY_PUSH(g->arena, g->nodes, (struct sched_node){.inst = inst, .first_edge = g->edges.count});
    find_timing(g, &ARRAY_LAST(g->nodes));
    ir_for_each_src(src, inst)
        access_operand(g, *src, read_resource);
    if (inst->predicate)
        read_resource(g, FIRST_FLAG + inst->flag);
    if (inst->writes_flag || (inst->op == IR_BALLOT && g->is_allocated))
        write_resource(g, FIRST_FLAG + inst->flag);
    if (ir_properties(inst) & (IR_READS | IR_WRITES))
        access_memory(g, inst);
    ir_for_each_def(def, inst) {
        access_operand(g, *def, write_resource);
        /* A loop's next value takes the register of its present one only if that has had its last use. */
        if (!g->is_allocated && g->carried_from[def->value])
            follow_readers(g, FIRST_OPERAND + g->carried_from[def->value] - 1);
    }
}

static bool opens_block(const struct ir_inst *inst)
{
    return inst->op == IR_PHI || inst->op == IR_ARGUMENTS;
}

struct ir_inst *sched_build_region(struct sched_graph *graph, struct ir_inst *last)
{
    struct ir_inst *first = last;
    while (first->previous && !opens_block(first->previous) && first->previous->op != IR_CALL)
        first = first->previous;
    graph->first_number += graph->nodes.count;
    graph->nodes.count = graph->edges.count = 0;
    for (struct ir_inst *inst = first; inst != last->next; inst = inst->next)
        add_node(graph, inst);
    return first->previous && first->previous->op == IR_CALL ? first->previous : NULL;
}

void sched_apply_order(const struct sched_graph *graph, const uint32_t *order)
{
    struct ir_inst *last = ARRAY_LAST(graph->nodes).inst;
    for (uint32_t i = 0; i + 1 < graph->nodes.count; i++) {
        struct ir_inst *inst = graph->nodes.items[order[i]].inst;
        ir_remove(inst);
        ir_insert(last->block, last, inst);
    }
}

struct sched_graph sched_new_graph(const struct ir_function *function, bool is_allocated)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    uint32_t operands = is_allocated ? IR_FILE_COUNT * FILE_STRIDE : function->value_count;
    struct sched_graph graph = {
        .arena = arena,
        .function = function,
        .is_allocated = is_allocated,
        .resources = ARENA_NEW(arena, struct sched_resource, FIRST_OPERAND + operands),
        .first_number = 1,
    };
    ARRAY_PUSH(arena, graph.reads, (struct sched_read){0});
    ARRAY_RESERVE(arena, graph.edges, 1);
    if (is_allocated)
        return graph;

    graph.carried_from = ARENA_NEW(arena, uint32_t, function->value_count);
    for (uint32_t i = 0; i < function->loops.count; i++) {
        const struct ir_loop *loop = function->loops.items[i];
        unsigned edge = ir_predecessor_index(loop->header, loop->latch);
        ir_for_each_phi(phi, loop->header)
            if (ir_is_value(phi->srcs[edge]))
                graph.carried_from[phi->srcs[edge].value] = phi->defs[0].value + 1;
    }
    return graph;
}
