/* Variables: the values of one file that would best share a slot, with the ranges of code in which they are live.
 * Variables that would best be neighbours form a chain. */
#ifndef RA_VARIABLES_H
#define RA_VARIABLES_H

#include "ra/steps.h"

/* An instruction reads at the position in its `mark` and writes at the next one. A range excludes its end. */
struct ra_range {
    uint32_t start, end;
};

#define RA_NEVER UINT32_MAX

/* Longer chains of per-lane variables seldom find room, and no payload needs one. */
enum { RA_LONGEST_CHAIN = 12 };

struct ra_variable {
    ARRAY(struct ra_range) ranges;
    struct ra_variable *merged_into;
    struct ra_variable *left, *right;
    uint32_t index;         /* in `all` */
    uint32_t ranges_passed; /* by the scan */
    int32_t slot;           /* or RA_NO_SLOT */
    float weight;           /* how often it is read or written, by a guess at each loop's trips */
    uint16_t lowest_slot;   /* that survives the calls which it crosses */
    uint8_t units;
    bool is_carried; /* round a loop */
    bool is_in_run;  /* of the uniform file: its chain is a constraint, and starts on a register */
};

typedef ARRAY(struct ra_variable *) ra_variable_list;

struct ra_variables {
    struct ir_function *function;
    struct arena *arena;
    unsigned file;
    struct ir_liveness liveness;
    struct ra_variable **of; /* by value; NULL for those of other files */
    ra_variable_list all;    /* in the order of their first definitions; merged ones too */

    /* A scan takes the code in order, and books slots for variables. */
    uint32_t now;
    ARRAY(ra_variable_list) bookings; /* by slot */
};

/* Numbers the instructions, finds the file's variables and coalesces them. */
struct ra_variables ra_find_variables(struct ir_function *function, unsigned file);

struct ra_variable *ra_variable_of(struct ra_variables *variables, uint32_t value);

/* The first position, from now on, at which both are live; or RA_NEVER. */
uint32_t ra_first_conflict(const struct ra_variables *variables, struct ra_variable *a, struct ra_variable *b);

/* The first position at which the variable would meet another that has booked the slot; or RA_NEVER. */
uint32_t ra_free_until(struct ra_variables *variables, struct ra_variable *variable, unsigned slot);

/* Books a slot in place of the one that the variable had. */
void ra_book(struct ra_variables *variables, struct ra_variable *variable, int slot);

static inline struct ra_variable *ra_chain_start(struct ra_variable *variable)
{
    while (variable->left)
        variable = variable->left;
    return variable;
}

static inline unsigned ra_chain_units(const struct ra_variable *first)
{
    unsigned units = 0;
    for (; first; first = first->right)
        units += first->units;
    return units;
}

static inline uint32_t ra_start(const struct ra_variable *variable)
{
    return variable->ranges.items[0].start;
}

static inline uint32_t ra_end(const struct ra_variable *variable)
{
    return ARRAY_LAST(variable->ranges).end;
}

/* Writes each variable's slot into the operands of its values. */
void ra_apply_slots(struct ra_variables *variables);

#endif
