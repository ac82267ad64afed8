/* Hands some loads to the sampler, where a loop or a block would otherwise queue for the data port. Both serve a whole
 * subslice, side by side. The port takes a clock for each cache line that a message touches, up to sixteen; the sampler
 * takes four clocks wherever the lanes point.
 *
 * The buffer is bound again as a picture whose rows are a page long, as the sampler is slower on buffers than on those:
 *
 *     %1 = load %0 [bytes=4 invariant]     ->     %1 = image_fetch (%0 >> 2 & 1023), %0 >> 12
 *
 * The texels are unsigned integers, so every bit arrives as it is. The sampler's cache sees no writes, so only
 * invariant loads may go, and it knows texels by their addresses, so each buffer has one size of them. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "opt/opt.h"
#include "opt/steps.h"

#include <math.h>

/* All for sixteen lanes. The EUs of a subslice issue four instructions a clock. */
static const float INSTRUCTION_CLOCKS = 0.25f, FETCH_CLOCKS = 4, FETCH_INSTRUCTIONS = 3;

/* A trip round a loop waits some 220 clocks for its loads, and a subslice has 56 threads to share that. */
static const float ROUND_TRIP_CLOCKS = 4;

/* The code must get this much faster. Code that is in no loop and has few loads is waiting for DRAM. */
static const float LEAST_GAIN = 0.2f;
enum { FEWEST_LOADS = 6, THREAD_INSTRUCTIONS = 12, MAX_CANDIDATES = 256, CHANNELS = 4, WIDEST_TEXEL = 16 };

struct demand {
    float port, sampler, arithmetic;
    float least_time; /* of the port before any load moved, if all indices in data turn out to be neighbours */
};

struct candidate {
    struct ir_inst *load;
    float port_clocks;
    bool is_chosen;
};

struct balancer {
    struct ir_kernel *kernel;
    bool only_asks; /* of a kernel without a guard, as if its buffers were distinct */
    const float *steps, *least_steps;
    const uint32_t *zeros;
    uint8_t texel_sizes[BINARY_MAX_SURFACES]; /* 0 until one is chosen */
    struct candidate candidates[MAX_CANDIDATES];
    unsigned count;
};

static float longest(struct demand demand)
{
    return fmaxf(demand.port, fmaxf(demand.sampler, demand.arithmetic));
}

static bool may_fetch(const struct balancer *b, const struct ir_inst *inst)
{
    const struct ir_memory *memory = &inst->memory;
    if (inst->op != IR_LOAD || memory->space != IR_SURFACE || memory->is_volatile || inst->def_count > CHANNELS)
        return false;
    const struct binary_surface *surface = &b->kernel->surfaces.items[memory->surface];
    return surface->source <= BINARY_BUFFER_CONSTANTS &&
           (memory->is_invariant || (b->only_asks && !(surface->access & BINARY_ACCESS_WRITE)));
}

static unsigned alignment_of(const struct balancer *b, const struct ir_inst *load)
{
    unsigned known = 1u << __builtin_ctz(~ir_operand_zeros(b->zeros, load->srcs[0]) | WIDEST_TEXEL);
    return known > load->memory.alignment ? known : load->memory.alignment;
}

/* The texel that suits the load, or 0 if none does. Dwords that are not aligned together go in pairs, or one by one. */
static unsigned texel_size_for(const struct balancer *b, const struct ir_inst *load)
{
    unsigned whole = load->memory.bytes * (load->def_count == 3 ? 4 : load->def_count),
             alignment = alignment_of(b, load);
    unsigned taken = b->texel_sizes[load->memory.surface];
    if (alignment >= whole && (!taken || taken == whole))
        return whole;
    if (load->def_count == 4 && alignment >= 8 && (!taken || taken == 8))
        return 8;
    return load->memory.bytes == 4 && alignment >= 4 && (!taken || taken == 4) ? 4 : 0;
}

static unsigned count_fetches(const struct ir_inst *load, unsigned texel_size)
{
    return texel_size > 4 ? (4 * load->def_count + texel_size - 1) / texel_size : load->def_count;
}

static struct demand after_moving(struct demand demand, const struct candidate *c, unsigned texel_size)
{
    float fetches = (float)count_fetches(c->load, texel_size);
    demand.port -= c->port_clocks;
    demand.sampler += fetches * FETCH_CLOCKS * (texel_size == WIDEST_TEXEL ? 2 : 1);
    demand.arithmetic += (fetches * FETCH_INSTRUCTIONS - 1) * INSTRUCTION_CLOCKS;
    return demand;
}

static struct demand survey(struct balancer *b, const struct ir_block *block, struct demand demand)
{
    ir_for_each_inst(inst, block) {
        bool varies = opt_largest_step(b->steps, inst) > 0;
        if (inst->op == IR_IMAGE_SAMPLE || inst->op == IR_IMAGE_FETCH) {
            demand.sampler += 2 * FETCH_CLOCKS;
        } else if (ir_memory_of(inst)) {
            float step = opt_step_of(b->steps, inst->srcs[0]), clocks = varies ? opt_port_clocks(inst, step) : 1;
            demand.port += clocks;
            demand.least_time += varies ? opt_port_clocks(inst, opt_step_of(b->least_steps, inst->srcs[0])) : 1;
            if (varies && may_fetch(b, inst) && b->count < MAX_CANDIDATES)
                b->candidates[b->count++] = (struct candidate){inst, clocks, false};
        } else if (inst->op != IR_PHI) {
            demand.arithmetic += varies ? INSTRUCTION_CLOCKS : INSTRUCTION_CLOCKS / 2;
        }
    }
    return demand;
}

static bool has_index_from_data(const struct balancer *b, const struct ir_inst *load)
{
    return opt_step_of(b->least_steps, load->srcs[0]) < opt_step_of(b->steps, load->srcs[0]);
}

/* The load that relieves the port most for the sampler's time, of those that are likely to gain and cannot lose.
 * Branches may skip half of the arithmetic. */
static struct candidate *choose(struct balancer *b, struct demand demand)
{
    struct candidate *best = NULL;
    float best_ratio = 0;
    for (struct candidate *c = b->candidates; c < b->candidates + b->count; c++) {
        unsigned size = c->is_chosen ? 0 : texel_size_for(b, c->load);
        struct demand after = after_moving(demand, c, size);
        float ratio = c->port_clocks / (after.sampler - demand.sampler);
        /* Taking a load apart pays only if its lanes are surely far apart. */
        if (count_fetches(c->load, size) > 1 && has_index_from_data(b, c->load))
            continue;
        if (size && longest(after) < longest(demand) &&
            after.sampler <= fmaxf(after.least_time, after.arithmetic / 2) && ratio > best_ratio)
            best = c, best_ratio = ratio;
    }
    return best;
}

static void fetch(struct ir_inst *load, unsigned texel_size)
{
    struct ir_builder b = ir_before(load);
    struct ir_kernel *kernel = load->block->function->kernel;
    unsigned shift = __builtin_ctz(texel_size), source = kernel->surfaces.items[load->memory.surface].source;
    unsigned count = count_fetches(load, texel_size), results = load->def_count / count;
    for (unsigned i = 0; i < count; i++) {
        struct ir_operand offset = ir_binary_imm(&b, IR_IADD, load->srcs[0], texel_size * i);
        struct ir_operand place[] = {ir_binary_imm(&b, IR_AND, ir_binary_imm(&b, IR_LSHR, offset, shift),
                                                   BINARY_TEXEL_ROW_SIZE / texel_size - 1),
                                     ir_binary_imm(&b, IR_LSHR, offset, __builtin_ctz(BINARY_TEXEL_ROW_SIZE))};
        struct ir_inst *texel = ir_emit(&b, IR_IMAGE_FETCH, IR_32, CHANNELS, place, 2);
        texel->image.surface = ir_use_surface(kernel, source, BINARY_SURFACE_TEXELS + shift, BINARY_ACCESS_READ);
        texel->image.channels = (1 << results) - 1;
        for (unsigned j = 0; j < results; j++) {
            /* The mask tells later passes what the load did. They read the bytes in place. */
            struct ir_operand x =
                texel_size < 4 ? ir_binary_imm(&b, IR_AND, texel->defs[j], (1u << 8 * texel_size) - 1) : texel->defs[j];
            ir_emit(&b, IR_MOV, IR_32, 1, &x, 1)->defs[0] = load->defs[i * results + j];
        }
    }
    ir_remove(load);
}

/* A look-up in a table counts twice, since the table is in the cache. */
static unsigned weigh_loads(const struct balancer *b)
{
    unsigned weight = 0;
    for (const struct candidate *c = b->candidates; c < b->candidates + b->count; c++)
        weight += 1 + has_index_from_data(b, c->load);
    return weight;
}

/* Blocks that take turns at the units count together: a loop's own, or outside loops a branch and where its sides meet.
 * Returns, for each block, the next of its group. Those that are not the first of theirs are added to `followers`. */
static const struct ir_block **group_blocks(const struct ir_function *function, uint64_t *followers)
{
    struct arena *arena = arena_temporary(function->kernel->arena);
    const struct ir_block **next = ARENA_NEW(arena, const struct ir_block *, function->blocks.count);
    ir_for_each_block(block, function) {
        const struct ir_block *leader = block->predecessors.count > 1 ? block->dominator : block;
        if (block->loop)
            leader = block->loop->header;
        if (leader == block || leader->loop != block->loop)
            continue;
        next[block->index] = next[leader->index];
        next[leader->index] = block;
        bitset_add(followers, block->index);
    }
    return next;
}

static bool balance(struct balancer *b, const struct ir_block *start, const struct ir_block *const *next)
{
    const struct ir_loop *loop = start->loop;
    /* Outside loops, what a thread takes to start and to find its place counts too. */
    struct demand first = {.arithmetic = loop ? 0 : THREAD_INSTRUCTIONS * INSTRUCTION_CLOCKS};
    b->count = 0;
    for (const struct ir_block *block = start; block; block = next[block->index])
        first = survey(b, block, first);
    if (loop)
        first.least_time = fmaxf(first.least_time, ROUND_TRIP_CLOCKS);
    if (!loop && weigh_loads(b) < FEWEST_LOADS)
        return false;
    struct demand demand = first;
    for (struct candidate *c; (c = choose(b, demand));) {
        unsigned size = b->texel_sizes[c->load->memory.surface] = texel_size_for(b, c->load);
        demand = after_moving(demand, c, size);
        c->is_chosen = true;
    }
    if (longest(demand) >= longest(first) * (1 - LEAST_GAIN))
        return false;
    for (const struct candidate *c = b->candidates; c < b->candidates + b->count && !b->only_asks; c++)
        if (c->is_chosen)
            fetch(c->load, b->texel_sizes[c->load->memory.surface]);
    return true;
}

/* Earlier samplers want a level, and send back four channels, which costs more than it saves. */
static bool balance_all(struct ir_function *function, bool only_asks)
{
    struct ir_kernel *kernel = function->kernel;
    if (!kernel->part->has_lod_zero || function != ARRAY_LAST(kernel->functions) ||
        kernel->surfaces.count > BINARY_MAX_SURFACES / 2)
        return false;
    unsigned lanes = 1u << binary_lane_dimension(&kernel->record);
    struct balancer b = {.kernel = kernel,
                         .only_asks = only_asks,
                         .zeros = ir_find_zeros(function),
                         .steps = opt_find_steps(function, lanes, OPT_USUAL_DATA_STEP),
                         .least_steps = opt_find_steps(function, lanes, OPT_LEAST_DATA_STEP)};
    uint64_t *followers = bitset_new(arena_temporary(kernel->arena), function->blocks.count);
    const struct ir_block **next = group_blocks(function, followers);
    bool gains = false;
    for (unsigned i = 0; i < function->loops.count; i++)
        gains |= balance(&b, function->loops.items[i]->header, next);
    ir_for_each_block(block, function)
        gains |= !block->loop && !bitset_has(followers, block->index) && balance(&b, block, next);
    return gains;
}

bool opt_would_fetch_texels(struct ir_function *function)
{
    return balance_all(function, true);
}

void opt_fetch_texels(struct ir_function *function)
{
    if (function->kernel->guard.conditions & BINARY_IF_TEXELS_FIT)
        balance_all(function, false);
}
