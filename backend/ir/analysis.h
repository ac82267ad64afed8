/* The control-flow graph's edits and analyses. */
#ifndef IR_ANALYSIS_H
#define IR_ANALYSIS_H

#include "ir/ir.h"

unsigned ir_predecessor_index(const struct ir_block *block, const struct ir_block *predecessor);

/* Takes the edge out of `to`'s predecessors and phis. The caller mends `from`. */
void ir_remove_predecessor(struct ir_block *to, const struct ir_block *from);

/* Puts a new block, which only jumps, on an edge. It is last in the function until the blocks are ordered. */
struct ir_block *ir_split_edge(struct ir_block *from, struct ir_block *to);

/* Moves `inst` and all after it, with the successors, to a new block; the old one is left without an end. */
struct ir_block *ir_split_block(struct ir_inst *inst);

/* Drops unreachable blocks, gives each loop a preheader and one latch, orders the blocks and finds dominators and
 * loops. Blocks keep their relative order where they can. Call it after changing the graph, which must be reducible. */
void ir_order_blocks(struct ir_function *function);

/* Splits each edge from a branch to a block that has phis, and orders the blocks. */
void ir_split_critical_edges(struct ir_function *function);

/* Removes the blocks that only jump, where no phi needs them. A loop may lose its preheader. */
void ir_remove_empty_blocks(struct ir_function *function);

/* Gives every value its file and every instruction `is_scalar`. A uniform value that is used after a divergent loop is
 * copied to a per-lane one inside the loop. Arguments and results of calls are per-lane. */
void ir_analyze_uniformity(struct ir_function *function);

/* Sets `is_join` and `has_scalar_branch`, from the `is_scalar` of each branch. */
void ir_plan_branches(struct ir_function *function);

/* Indexed by value, in the kernel's temporary arena. */
struct ir_inst **ir_find_definitions(const struct ir_function *function);
uint32_t *ir_count_uses(const struct ir_function *function);

#endif
