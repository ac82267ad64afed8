#include "eu/thread.h"
#include "base/util.h"
void op_measure_demand(const struct part *part, struct op *op) { (void)part; (void)op; }
bool eu_run_timed(const struct eu_launch *launch, struct eu_counts *counts, uint64_t *clocks) { (void)launch; (void)counts; (void)clocks; fatal("this build has no cycle model"); }
