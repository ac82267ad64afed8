#include "base/options.h"

struct options options = {.latency_scale = 1, .hang_scale = 1};
