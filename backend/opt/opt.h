/* The optimiser's passes. They run before values have their files, and after 64-bit integers have been split. */
#ifndef OPT_OPT_H
#define OPT_OPT_H

#include "ir/ir.h"

void opt_apply_guard(struct ir_function *function);
void opt_find_invariant_loads(struct ir_kernel *kernel);
void opt_bound_work(struct ir_kernel *kernel);
void opt_remove_dead_code(struct ir_function *function);
void opt_simplify(struct ir_function *function);
void opt_use_ranges(struct ir_function *function);
void opt_find_pure_function(struct ir_function *function);
void opt_share_results(struct ir_function *function);
void opt_specialize_interior(struct ir_function *function);
void opt_flatten_branches(struct ir_function *function);
void opt_promote_arrays(struct ir_function *function);
void opt_hoist_invariants(struct ir_function *function);
void opt_unswitch_loops(struct ir_function *function);
void opt_promote_memory(struct ir_function *function);
void opt_sum_products_as_floats(struct ir_function *function);
void opt_unroll_loops(struct ir_function *function);
void opt_rebuild_addresses(struct ir_function *function);
void opt_lift_loads(struct ir_function *function);
void opt_merge_accesses(struct ir_function *function);
void opt_reassociate(struct ir_function *function);
void opt_fuse_multiply_adds(struct ir_function *function);
void opt_derive_params(struct ir_function *function);
void opt_divisions(struct ir_function *function);
void opt_load_before_barriers(struct ir_function *function);
void opt_skip_rare_work(struct ir_function *function);
void opt_fetch_texels(struct ir_function *function);

/* Replaces an unaligned load of several dwords, of at most so many bytes. */
enum { OPT_LONGEST_UNALIGNED_RUN = 32 };
void opt_realign_load(struct ir_inst *run);

/* Whether opt_fetch_texels would change a variant of this optimised function. */
bool opt_would_fetch_texels(struct ir_function *function);

/* The set of values that the host can work out from the launch alone, in the temporary arena. */
uint64_t *opt_find_launch_terms(const struct ir_function *function);

/* The set of values that depend on something read, not counting what comes round a loop. */
uint64_t *opt_find_values_from_memory(const struct ir_function *function);

/* How many loops around `user` repeat `definition`. */
unsigned opt_repeating_loops(const struct ir_block *definition, const struct ir_block *user);

#endif
