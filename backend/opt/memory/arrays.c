/* Keeps small private arrays out of memory although they are indexed at run time, in one of two ways. As values, a load
 * becomes a tree of selects on the bits of its offset, and a store a select for each element that it may hit:
 *
 *     int t[4] = {a, b, c, d};              low  = i & 1 ? b : a
 *     x = t[i];                     ->      high = i & 1 ? d : c
 *                                           x    = i & 2 ? high : low
 *
 * Where that takes too many, the array gets registers of its own, which read_element and write_element index.
 *
 * An array qualifies only if every use of its address is in sight, so nothing else can reach its elements. An access
 * outside its array is undefined, so it may mean any element or none. */
#include "ir/analysis.h"
#include "ir/bitset.h"
#include "ir/builder.h"
#include "ir/liveness.h"
#include "opt/opt.h"

enum { MAX_ELEMENTS = 64 }; /* in a function */

/* What a message is worth in instructions. Lanes that count in step share a cache line; an index that comes from data
 * scatters them. */
enum { COHERENT_ACCESS_COST = 9, SCATTERED_ACCESS_COST = 40 };

/* The same for an element in registers, by what is known of its index. */
enum { KNOWN_INDEX_COST = 1, UNIFORM_INDEX_COST = 3, LANE_READ_COST = 7, LANE_WRITE_COST = 12 };

/* An array's registers are lost to the rest of the code. So many elements are taken to double the time of that. */
enum { CROWDING_ELEMENTS = 200 };

/* Arguments have registers too. */
enum { MOST_ARGUMENT_BYTES = 512 };

enum home { IN_MEMORY, IN_VALUES, IN_REGISTERS, HOME_COUNT };

struct array {
    uint32_t offset, size; /* in the frame */
    unsigned element_size; /* that of its narrowest access */
    bool must_stay;
    uint64_t costs[HOME_COUNT];
    enum home home;
    unsigned first; /* of its elements, among those of its home */
};

/* Points `constant` bytes into an array, plus a number whose `zeros` bits are zero. */
struct pointer {
    struct array *array;
    uint32_t constant, zeros;
};

struct promoter {
    struct arena *arena;
    ARRAY(struct array *) arrays;
    struct pointer *pointers;
    const uint32_t *zeros;
    const uint64_t *from_memory, *varying;
    uint32_t value_count, element_count;
    struct ir_operand *elements; /* what each block leaves in them */
};

static struct pointer pointer_of(const struct promoter *p, struct ir_operand x)
{
    return ir_is_value(x) && x.value < p->value_count ? p->pointers[x.value] : (struct pointer){0};
}

static struct array *array_at(struct promoter *p, const struct ir_inst *frame)
{
    for (unsigned i = 0; i < p->arrays.count; i++)
        if (p->arrays.items[i]->offset == frame->frame.offset)
            return p->arrays.items[i];
    if (frame->frame.size > 4 * MAX_ELEMENTS || p->arrays.count == MAX_ELEMENTS)
        return NULL;
    struct array *array = ARENA_NEW(p->arena, struct array, 1);
    *array = (struct array){frame->frame.offset, frame->frame.size, .element_size = 4};
    ARRAY_PUSH(p->arena, p->arrays, array);
    return array;
}

static struct pointer advance(const struct promoter *p, struct pointer pointer, struct ir_operand bytes)
{
    uint32_t zeros = ir_operand_zeros(p->zeros, bytes), common = pointer.zeros & zeros;
    if (ir_is_immediate(bytes))
        pointer.constant += (uint32_t)bytes.bits;
    else
        pointer.zeros = pointer.zeros == UINT32_MAX ? zeros : common & ~(common + 1);
    return pointer;
}

/* Negation keeps only the zeros below the lowest one. */
static struct pointer retreat(const struct promoter *p, struct pointer pointer, struct ir_operand bytes)
{
    if (ir_is_immediate(bytes))
        return advance(p, pointer, ir_imm32(-(uint32_t)bytes.bits));
    pointer = advance(p, pointer, bytes);
    pointer.zeros &= ~(pointer.zeros + 1);
    return pointer;
}

static struct pointer trace(struct promoter *p, const struct ir_inst *inst)
{
    if (inst->op == IR_FRAME)
        return (struct pointer){array_at(p, inst), 0, UINT32_MAX};
    for (unsigned i = 0; i < inst->src_count; i++) {
        struct pointer source = pointer_of(p, inst->srcs[i]);
        if (source.array && inst->op == IR_IADD)
            return advance(p, source, inst->srcs[!i]);
        if (source.array && inst->op == IR_ISUB && !i)
            return retreat(p, source, inst->srcs[1]);
        if (source.array && (inst->op == IR_PHI || inst->op == IR_SELECT))
            return (struct pointer){.array = source.array};
    }
    return (struct pointer){0};
}

static struct array *accessed_array(const struct promoter *p, const struct ir_inst *inst)
{
    bool is_access = (inst->op == IR_LOAD || inst->op == IR_STORE) && inst->memory.space == IR_PRIVATE;
    return is_access ? pointer_of(p, inst->srcs[0]).array : NULL;
}

/* Whether the instruction would do the same were the array at address 0, and passes the address on only as we trace it.
 */
static bool is_contained(const struct promoter *p, const struct ir_inst *inst, unsigned position)
{
    const struct array *array = pointer_of(p, inst->srcs[position]).array;
    if (inst->op == IR_IADD || (inst->op == IR_ISUB && !position))
        return !pointer_of(p, inst->srcs[!position]).array;
    if (inst->op != IR_PHI && inst->op != IR_SELECT && inst->op != IR_SCMP && inst->op != IR_UCMP)
        return !position && accessed_array(p, inst) && !inst->memory.is_volatile;
    for (unsigned i = 0; i < (inst->op == IR_PHI ? inst->src_count : 2); i++)
        if (pointer_of(p, inst->srcs[i]).array != array)
            return false;
    return inst->op != IR_UCMP; /* a pointer that has run below the array would wrap */
}

static void find_arrays(struct promoter *p, const struct ir_function *function)
{
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block)
            if (inst->def_count == 1)
                p->pointers[inst->defs[0].value] = trace(p, inst);
    ir_for_each_block(block, function) {
        ir_for_each_inst(inst, block) {
            for (unsigned i = 0; i < inst->src_count; i++)
                if (pointer_of(p, inst->srcs[i]).array && !is_contained(p, inst, i))
                    pointer_of(p, inst->srcs[i]).array->must_stay = true;
            struct array *array = accessed_array(p, inst);
            if (array && inst->memory.bytes < array->element_size)
                array->element_size = inst->memory.bytes;
            if (array && inst->memory.alignment < array->element_size)
                array->element_size = inst->memory.alignment ? inst->memory.alignment : 1;
        }
    }
}

static unsigned length_of(const struct array *array)
{
    return array->size / array->element_size;
}

static unsigned size_of(const struct ir_inst *access)
{
    return access->memory.bytes * (access->op == IR_LOAD ? access->def_count : access->src_count - 1u);
}

static bool may_start_at(const struct promoter *p, const struct ir_inst *access, unsigned element)
{
    struct pointer pointer = pointer_of(p, access->srcs[0]);
    uint32_t offset = element * pointer.array->element_size;
    return !((offset - pointer.constant) & pointer.zeros) && offset + size_of(access) <= pointer.array->size;
}

static unsigned cost_in_registers(const struct promoter *p, const struct ir_inst *access, bool is_known)
{
    if (is_known)
        return KNOWN_INDEX_COST;
    if (!bitset_has(p->varying, access->srcs[0].value))
        return UNIFORM_INDEX_COST;
    return access->op == IR_LOAD ? LANE_READ_COST : LANE_WRITE_COST;
}

static void weigh(const struct promoter *p, const struct ir_inst *access, struct array *array)
{
    uint64_t starts = 0, pieces = size_of(access) / array->element_size, weight = ir_block_weight(access->block);
    for (unsigned i = 0; i < length_of(array); i++)
        starts += may_start_at(p, access, i);
    bool is_scattered = starts > 1 && bitset_has(p->from_memory, access->srcs[0].value) &&
                        bitset_has(p->varying, access->srcs[0].value);
    array->costs[IN_MEMORY] += weight * (size_of(access) / access->memory.bytes) *
                               (is_scattered ? SCATTERED_ACCESS_COST : COHERENT_ACCESS_COST);
    array->costs[IN_VALUES] += starts > 1 ? weight * starts * (pieces + (access->op == IR_STORE)) : 0;
    array->costs[IN_REGISTERS] += weight * pieces * cost_in_registers(p, access, starts <= 1);
}

static unsigned most_indexed_elements(const struct ir_kernel *kernel)
{
    unsigned width = ir_fixed_width(kernel), argument_bytes = 0;
    for (unsigned i = 0; i < kernel->arguments.count; i++)
        argument_bytes +=
            kernel->arguments.items[i].kind == BINARY_ARGUMENT_VALUE ? kernel->arguments.items[i].size : 8;
    if (argument_bytes > MOST_ARGUMENT_BYTES)
        return 0;
    /* At width 32 one operation on 64 bits can need more than the other half of the registers leaves. */
    unsigned registers = width == 32 ? IR_MAX_INDEXED_REGISTERS / 2 : IR_MAX_INDEXED_REGISTERS;
    return registers * IR_REGISTER_DWORDS / (width ? width : 8);
}

static enum home choose_home(const struct promoter *p, const struct ir_kernel *kernel, const struct array *array,
                             uint64_t instructions)
{
    unsigned length = length_of(array), indexed = kernel->indexed_elements + length;
    if (array->must_stay || p->element_count + indexed > MAX_ELEMENTS)
        return IN_MEMORY;
    enum home home = array->costs[IN_VALUES] < array->costs[IN_MEMORY] ? IN_VALUES : IN_MEMORY;
    uint64_t crowding = instructions * length / CROWDING_ELEMENTS;
    bool pays = array->costs[IN_REGISTERS] + crowding < array->costs[home];
    return pays && indexed <= most_indexed_elements(kernel) ? IN_REGISTERS : home;
}

/* Returns whether any array leaves memory. */
static bool choose_homes(struct promoter *p, const struct ir_function *function)
{
    uint64_t instructions = 0;
    ir_for_each_block(block, function)
        ir_for_each_inst(inst, block) {
            instructions += ir_block_weight(block);
            if (accessed_array(p, inst))
                weigh(p, inst, accessed_array(p, inst));
        }
    bool moves = false;
    for (unsigned i = 0; i < p->arrays.count; i++) {
        struct array *array = p->arrays.items[i];
        array->home = choose_home(p, function->kernel, array, instructions);
        if (array->home == IN_MEMORY)
            continue;
        uint32_t *taken = array->home == IN_VALUES ? &p->element_count : &function->kernel->indexed_elements;
        array->first = *taken;
        *taken += length_of(array);
        moves = true;
    }
    return moves;
}

static struct ir_operand *elements_after(const struct promoter *p, const struct ir_block *block)
{
    return p->elements + (size_t)block->index * p->element_count;
}

/* `elements` begins at the piece that the load would get at offset 0. */
static struct ir_operand pick(const struct promoter *p, struct ir_builder *b, const struct ir_inst *load,
                              const struct ir_operand *elements)
{
    const struct array *array = accessed_array(p, load);
    struct ir_operand choices[MAX_ELEMENTS + 1] = {{0}};
    unsigned count = length_of(array);
    for (unsigned i = 0; i < count; i++)
        if (may_start_at(p, load, i))
            choices[i] = elements[i];
    for (uint32_t bit = array->element_size; count > 1; bit *= 2, count = (count + 1) / 2) {
        struct ir_operand is_odd =
            ir_compare(b, IR_SCMP, IR_NE, ir_binary_imm(b, IR_AND, load->srcs[0], bit), ir_imm32(0));
        choices[count].kind = IR_NONE;
        for (unsigned i = 0; i < count; i += 2) {
            struct ir_operand even = choices[i], odd = choices[i + 1];
            if (odd.kind && even.kind)
                choices[i / 2] = ir_select(b, is_odd, odd, even);
            else
                choices[i / 2] = odd.kind ? odd : even;
        }
    }
    return choices[0].kind ? choices[0] : ir_undefined(IR_32);
}

static struct ir_operand low_element(struct ir_builder *b, const struct array *array, struct ir_operand x)
{
    return ir_binary_imm(b, IR_AND, x, (1u << 8 * array->element_size) - 1);
}

/* The piece that lies so many elements into the access. */
static struct ir_inst *index_piece(const struct promoter *p, struct ir_builder *b, const struct ir_inst *access,
                                   unsigned piece, struct ir_operand data)
{
    const struct array *array = accessed_array(p, access);
    bool is_store = access->op == IR_STORE;
    struct ir_inst *inst = ir_emit(b, is_store ? IR_WRITE_ELEMENT : IR_READ_ELEMENT, IR_32, !is_store,
                                   (struct ir_operand[]){access->srcs[0], data}, 1 + is_store);
    inst->element.offset = 4 * (array->first + piece);
    inst->element.scale = 4 / array->element_size;
    return inst;
}

static void promote_load(const struct promoter *p, struct ir_inst *load, const struct ir_operand *elements)
{
    struct ir_builder b = ir_before(load);
    const struct array *array = accessed_array(p, load);
    unsigned next = 0;
    ir_for_each_def(def, load) {
        struct ir_operand whole = {0};
        for (unsigned at = 0; at < load->memory.bytes; at += array->element_size, next++) {
            struct ir_operand piece = array->home == IN_VALUES ? pick(p, &b, load, elements + array->first + next)
                                                               : index_piece(p, &b, load, next, whole)->defs[0];
            if (array->home == IN_REGISTERS && array->element_size < 4)
                piece = low_element(&b, array, piece);
            whole = at ? ir_binary(&b, IR_OR, whole, ir_binary_imm(&b, IR_SHL, piece, 8 * at)) : piece;
        }
        ir_emit(&b, IR_MOV, IR_32, 1, &whole, 1)->defs[0] = *def;
    }
}

/* In its low bits. */
static struct ir_operand stored_piece(struct ir_builder *b, const struct ir_inst *store, unsigned at)
{
    unsigned bytes = store->memory.bytes;
    return at % bytes ? ir_binary_imm(b, IR_LSHR, store->srcs[1 + at / bytes], at % bytes * 8)
                      : store->srcs[1 + at / bytes];
}

static void store_in_values(const struct promoter *p, struct ir_inst *store, struct ir_operand *elements)
{
    struct ir_builder b = ir_before(store);
    struct pointer pointer = pointer_of(p, store->srcs[0]);
    unsigned size = pointer.array->element_size;
    for (unsigned i = 0; i < length_of(pointer.array); i++) {
        if (!may_start_at(p, store, i))
            continue;
        struct ir_operand hits = ir_compare(&b, IR_SCMP, IR_EQ, store->srcs[0], ir_imm32(i * size));
        for (unsigned at = 0; at < size_of(store); at += size) {
            struct ir_operand piece = stored_piece(&b, store, at);
            struct ir_operand *element = &elements[pointer.array->first + i + at / size];
            if (size < 4)
                piece = low_element(&b, pointer.array, piece);
            *element = pointer.zeros == UINT32_MAX ? piece : ir_select(&b, hits, piece, *element);
        }
    }
}

static void store_in_registers(const struct promoter *p, struct ir_inst *store)
{
    struct ir_builder b = ir_before(store);
    unsigned size = accessed_array(p, store)->element_size;
    for (unsigned at = 0; at < size_of(store); at += size)
        index_piece(p, &b, store, at / size, stored_piece(&b, store, at));
}

static bool is_header(const struct ir_block *block)
{
    return block->loop && block->loop->header == block;
}

/* A loop gets a phi for every element, which is marked with its number. Those that it never changes simplify away. */
static void enter_block(const struct promoter *p, struct ir_block *block)
{
    struct ir_block *const *from = block->predecessors.items;
    for (unsigned i = 0; i < p->element_count; i++) {
        struct ir_operand *element = &elements_after(p, block)[i];
        *element = block->predecessors.count ? elements_after(p, from[0])[i] : ir_imm32(0);
        bool differs = is_header(block);
        for (unsigned edge = 1; edge < block->predecessors.count; edge++)
            differs |= !ir_same_operand(elements_after(p, from[edge])[i], *element);
        if (!differs)
            continue;
        struct ir_inst *phi = ir_new_inst(block->function, IR_PHI, 1, block->predecessors.count);
        *element = phi->defs[0] = ir_new_value(block->function, IR_32, IR_FILE_LANE);
        phi->mark = i;
        ir_insert(block, block->first, phi);
    }
}

static void promote_in(const struct promoter *p, struct ir_block *block)
{
    enter_block(p, block);
    ir_for_each_inst(inst, block) {
        const struct array *array = inst->op == IR_FRAME ? pointer_of(p, inst->defs[0]).array : accessed_array(p, inst);
        if (!array || array->home == IN_MEMORY)
            continue;
        if (inst->op == IR_FRAME) {
            ir_replace_with(inst, ir_imm32(0));
            continue;
        }
        if (inst->op == IR_LOAD)
            promote_load(p, inst, elements_after(p, block));
        else if (array->home == IN_VALUES)
            store_in_values(p, inst, elements_after(p, block));
        else
            store_in_registers(p, inst);
        ir_remove(inst);
    }
}

static void connect_phis(const struct promoter *p, const struct ir_block *block)
{
    ir_for_each_phi(phi, block)
        for (unsigned edge = 0; edge < phi->src_count && phi->defs[0].value >= p->value_count; edge++)
            phi->srcs[edge] = elements_after(p, block->predecessors.items[edge])[phi->mark];
}

void opt_promote_arrays(struct ir_function *function)
{
    if (!function->kernel->frame_size)
        return;
    struct promoter p = {.arena = arena_temporary(function->kernel->arena),
                         .zeros = ir_find_zeros(function),
                         .from_memory = opt_find_values_from_memory(function),
                         .varying = ir_find_varying(function),
                         .value_count = function->value_count};
    p.pointers = ARENA_NEW(p.arena, struct pointer, p.value_count);
    find_arrays(&p, function);
    if (!choose_homes(&p, function))
        return;
    p.elements = ARENA_NEW(p.arena, struct ir_operand, (size_t)function->blocks.count * p.element_count);
    ir_for_each_block(block, function)
        promote_in(&p, block);
    ir_for_each_block(block, function)
        connect_phis(&p, block);
}
