/* The machine's GPUs, as Linux shows them to anyone. */
#ifndef DOCTOR_MACHINE_H
#define DOCTOR_MACHINE_H

#include <stdbool.h>

struct pci_gpu {
    char slot[32];   /* 0000:00:02.0 */
    char driver[32]; /* empty if none is bound */
    char node[64];   /* the path of its render node; empty if it has none */
    unsigned vendor, id;
};

enum { MAX_GPUS = 16 };

struct machine {
    struct pci_gpu gpus[MAX_GPUS];
    unsigned gpu_count;
};

/* Opens no node. */
void machine_survey(struct machine *machine);
void machine_print(const struct machine *machine);

/* Says what keeps Cruller from every GPU, and what to do. False if it finds nothing. */
bool machine_report_obstacle(const struct machine *machine);

/* Prints a problem and its remedy, in the one form that the report uses for them. */
void report_problem(const char *remedy, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
