/* What the shared units (data port, sampler) know of a dispatch: the state that the command streamer had programmed
 * when it met the walker. All addresses are GPU addresses. */
#ifndef SIM_UNITS_BINDINGS_H
#define SIM_UNITS_BINDINGS_H

#include <stdint.h>

struct address_space;
struct part;

struct bindings {
    const struct part *part;
    struct address_space *space;

    uint64_t general_base; /* A32 stateless accesses and scratch count from here */
    uint64_t general_size; /* bytes that they may reach; UINT64_MAX when no bound is set */
    uint64_t surface_base; /* binding-table entries count from here */
    uint64_t dynamic_base; /* sampler states and border colours count from here */
    uint64_t dynamic_size; /* UINT64_MAX when no bound is set */
    uint32_t stateless_mocs;

    uint64_t binding_table;        /* the table's full address */
    uint32_t binding_table_offset; /* the descriptor's pointer, which threads see in r0.4 */
    uint32_t sampler_offset;       /* the descriptor's pointer, from dynamic_base; r0.3 */

    uint32_t local_size; /* bytes of shared local memory for each group; 0 if L3 has no partition for it */

    uint64_t scratch_offset;     /* MEDIA_VFE_STATE's pointer, from general_base */
    uint32_t scratch_size;       /* bytes for each thread; 0 without scratch */
    uint32_t scratch_size_field; /* the same as MEDIA_VFE_STATE encodes it; r0.3 */
};

#endif
